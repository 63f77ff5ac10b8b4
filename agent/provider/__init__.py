"""Talking to the model, through either of OpenAI's two APIs."""

from agent.provider.messages import Answer, Message, ToolCall
from agent.provider.model import Model

__all__ = ["Answer", "Message", "Model", "ToolCall"]
