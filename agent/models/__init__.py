from agent.models.switch import Switch
from agent.models.turns import Call, Reply, Turn
from agent.models.usage import Usage

__all__ = ["Call", "Reply", "Switch", "Turn", "Usage"]
