"""The first admin. Only someone who can read the server's output has the link to become one."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from docsite.models import User
from documents.models import Letterhead
from sources.actions import Action
from sources.locks import lock
from sources.models import AuditEvent
from sources.roles import Role


def secret() -> str:
    return salted_hmac("first-run", "", algorithm="sha256").hexdigest()[:32]


def path() -> str | None:
    """Where to set the firm up, until anyone has an account."""
    return None if User.objects.exists() else reverse("set_up", args=[secret()])


def accepts(offered: str) -> bool:
    return constant_time_compare(offered, secret()) and not User.objects.exists()


def has_happened() -> bool:
    return AuditEvent.objects.filter(subject="installation", action=Action.SET_UP).exists()


@transaction.atomic
def set_up(admin: User, roles: Collection[str], *, firm: str, address: str) -> None:
    lock("people")
    if User.objects.exists():
        raise ValidationError("Someone has just set this firm up. Ask them for an invitation.")
    admin.join([Role.ADMIN, *roles], invited_by=None)
    letterhead = Letterhead.current()
    letterhead.name, letterhead.address = firm, address
    letterhead.save()
    AuditEvent.objects.log("installation", Action.SET_UP, admin)
