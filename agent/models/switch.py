from django.db import models, transaction

from documents.refusals import Code, Refused
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import Role, User, roles_of


class Switch(models.Model):
    """Whether the firm allows the assistant. There is at most one row, and none means on."""

    on = models.BooleanField(default=True)

    @classmethod
    def is_on(cls) -> bool:
        return not cls.objects.filter(on=False).exists()

    @classmethod
    @transaction.atomic
    def turn(cls, on: bool, *, by: User) -> None:
        if Role.ADMIN not in roles_of(by):
            raise Refused(Code.NOT_PERMITTED, "Only an admin can switch the assistant on or off.")
        cls.objects.get_or_create(pk=1)
        if cls.objects.exclude(on=on).update(on=on):
            AuditEvent.objects.log(
                "assistant", Action.SWITCHED_ON if on else Action.SWITCHED_OFF, by
            )
