from docsite.models.invitations import Invitation
from docsite.models.people import User
from docsite.models.tokens import Scope, Token

__all__ = ["Invitation", "Scope", "Token", "User"]
