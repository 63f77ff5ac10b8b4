"""All that the assistant can do: one list of tools, and one way to call them."""

from agent.tools.catalogue import TOOLS, Result, Tool
from agent.tools.dispatcher import dispatch

__all__ = ["TOOLS", "Result", "Tool", "dispatch"]
