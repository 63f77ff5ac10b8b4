"""An invitation is a link that works once. It is the only way to join after the first admin."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from docsite.models.people import User, act_as_admin
from docsite.models.secrets import digest_of
from sources.actions import Action
from sources.locks import lock
from sources.models import AuditEvent
from sources.roles import Role
from sources.secret_files import new_secret

LIFETIME = timedelta(days=7)


def check_unused(email: str) -> None:
    if User.objects.filter(Q(email__iexact=email) | Q(username__iexact=email)).exists():
        raise ValidationError(f"{email} already has an account.")


def secret_from(key: str, expires_at: datetime) -> str:
    """The key is in the admin's form alone, and is never stored."""
    return salted_hmac(
        "invitation", f"{key} {expires_at.timestamp()}", algorithm="sha256"
    ).hexdigest()


class Invitations(models.Manager["Invitation"]):
    @transaction.atomic
    def invite(self, email: str, roles: Collection[str], *, by: User, key: str = "") -> str:
        """Returns the link's secret. Any earlier link for that address stops working."""
        act_as_admin(by)
        email, expires_at = email.lower(), timezone.now() + LIFETIME
        secret = secret_from(key or new_secret(), expires_at)
        check_unused(email)
        self.filter(email=email).delete()
        invitation = self.create(
            email=email,
            roles=[role.value for role in Role if role in roles],
            digest=digest_of(secret),
            invited_by=by,
            expires_at=expires_at,
        )
        AuditEvent.objects.log(
            f"invitation:{invitation.pk}", Action.INVITED, by, roles=invitation.roles
        )
        return secret

    def made_with(self, key: str, email: str, roles: Collection[str], *, by: User) -> str:
        """The secret again, for the form that made an invitation and has been sent once more."""
        made = self.open().filter(email=email.lower(), invited_by=by).first()
        if made is None or set(made.roles) != set(roles):
            return ""
        secret = secret_from(key, made.expires_at)
        return secret if digest_of(secret) == made.digest else ""

    def open(self) -> models.QuerySet["Invitation"]:
        """A link is only as good as its sender's present right to send it."""
        by_an_admin = Q(invited_by__groups__name=Role.ADMIN) | Q(invited_by__is_superuser=True)
        return self.filter(by_an_admin, expires_at__gt=timezone.now())

    def for_secret(self, secret: str) -> "Invitation | None":
        return self.open().filter(digest=digest_of(secret)).first()


class Invitation(models.Model):
    email = models.EmailField(unique=True)
    roles = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="invitations")
    expires_at = models.DateTimeField()

    objects = Invitations()

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()

    @transaction.atomic
    def accept(self, user: User) -> None:
        lock("people")
        if not Invitation.objects.open().filter(pk=self.pk).exists():
            raise ValidationError("This invitation has just been used or withdrawn.")
        check_unused(self.email)
        user.username = user.email = self.email
        user.join(self.roles, invited_by=self.invited_by)
        self.delete()

    @transaction.atomic
    def withdraw(self, *, by: User) -> None:
        act_as_admin(by)
        if Invitation.objects.filter(pk=self.pk).delete()[0]:
            AuditEvent.objects.log(f"invitation:{self.pk}", Action.WITHDRAWN, by)
