"""The people of the firm, and their roles. A leaver is deactivated, so that their history stays."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import AbstractUser, Group
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from sources.actions import Action
from sources.locks import lock
from sources.models import AuditEvent, Pairing
from sources.roles import Role, roles_of


def act_as_admin(user: "User") -> None:
    """One change to people at a time, so that two admins cannot remove each other."""
    lock("people")
    if Role.ADMIN not in roles_of(user):
        raise PermissionDenied("Only an admin manages people.")


class User(AbstractUser):
    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @property
    def roles(self) -> list[str]:
        """The roles given, even to a leaver. `roles_of` says which are in force."""
        names = {group.name for group in self.groups.all()}
        return [role.value for role in Role if role in names]

    @property
    def works_for(self) -> list[int]:
        """The ids of a paraplanner's advisers."""
        return sorted(Pairing.objects.filter(paraplanner=self).values_list("adviser", flat=True))

    @transaction.atomic
    def join(self, roles: Collection[str], *, invited_by: "User | None") -> None:
        self.save()
        self.groups.set(Group.objects.filter(name__in=roles))
        self.log(Action.JOINED, self, roles=self.roles, invited_by=invited_by and invited_by.pk)

    @transaction.atomic
    def set_roles(self, roles: Collection[str], *, seen: Collection[str], by: "User") -> None:
        """`seen` is what the admin's page showed, so that a stale page undoes nobody's change."""
        act_as_admin(by)
        self.refresh_from_db()
        before = self.roles
        if set(before) == set(roles):
            return
        if set(before) != set(seen):
            now = ", ".join(before) or "none"
            raise ValidationError(f"Someone has just changed these roles. They are now: {now}.")
        self.groups.remove(*Group.objects.filter(name__in=before))
        self.groups.add(*Group.objects.filter(name__in=roles))
        self.check_that_an_admin_remains()
        self.log(Action.ROLES_CHANGED, by, before=before, after=self.roles)

    @transaction.atomic
    def set_advisers(self, advisers: Collection["User"], *, by: "User") -> None:
        """Say whom a paraplanner works for."""
        act_as_admin(by)
        before, after = self.works_for, sorted({each.pk for each in advisers} - {self.pk})
        if before != after:
            Pairing.objects.filter(paraplanner=self).delete()
            Pairing.objects.bulk_create(Pairing(paraplanner=self, adviser_id=pk) for pk in after)
            self.log(Action.PAIRINGS_CHANGED, by, before=before, after=after)

    @transaction.atomic
    def set_active(self, active: bool, *, by: "User") -> None:
        act_as_admin(by)
        self.refresh_from_db()
        if self.is_active == active:
            raise ValidationError(f"{self} is already {'active' if active else 'deactivated'}.")
        self.is_active = active
        self.save(update_fields=["is_active"])
        self.check_that_an_admin_remains()
        if not active:
            # For good: coming back must not wake a token or a link that left with them.
            self.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
            self.invitations.all().delete()
        self.sign_out_everywhere()
        self.log(Action.REACTIVATED if active else Action.DEACTIVATED, by)

    def sign_out_everywhere(self) -> None:
        """Django only ignores a leaver's session, which would work again when they came back."""
        for session in Session.objects.filter(expire_date__gt=timezone.now()):
            if session.get_decoded().get(SESSION_KEY) == str(self.pk):
                session.delete()

    def check_that_an_admin_remains(self) -> None:
        admins = User.objects.filter(Q(groups__name=Role.ADMIN) | Q(is_superuser=True))
        if not admins.filter(is_active=True).exists():
            raise ValidationError(f"{self} is the only admin. Make someone else an admin first.")

    def log(self, action: Action, by: "User | None", **data: Any) -> None:
        AuditEvent.objects.log(f"user:{self.pk}", action, by, **data)
