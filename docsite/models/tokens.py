"""API tokens. Each does one kind of work, for the person who made it and within their rights."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.utils import timezone

from docsite.models.people import User
from docsite.models.secrets import digest_of
from sources.actions import Action
from sources.installed import FIRM_RECORDS
from sources.kinds import KINDS
from sources.models import AuditEvent, Source
from sources.roles import Role, roles_of
from sources.secret_files import new_secret

NEVER_PUSHED = {name for name, kind in KINDS.items() if kind.needs_approval or not kind.imported}


class Scope(models.TextChoices):
    RECORDS = "records", "Push records to one source"
    DOCUMENTS = "documents", "Edit documents, as the assistant does"
    EXPORTS = "exports", "Fetch approved exports"


HOLDERS = {
    Scope.RECORDS: {Role.ADMIN},
    Scope.DOCUMENTS: {Role.ADVISER},
    Scope.EXPORTS: {Role.ADVISER, Role.COMPLIANCE},
}


def scopes_for(user: User) -> list[Scope]:
    roles = roles_of(user)
    return [scope for scope, holders in HOLDERS.items() if roles & holders]


def pushable_sources() -> list[Source]:
    """Every source but those whose records print as a person's own words or typing."""
    sources = Source.objects.exclude(pk=FIRM_RECORDS)
    return [source for source in sources if NEVER_PUSHED.isdisjoint(source.kinds)]


class Tokens(models.Manager["Token"]):
    @transaction.atomic
    def issue(
        self, name: str, scope: str, *, by: User, source: Source | None = None, days: int = 90
    ) -> str:
        """Returns the secret, which is not stored."""
        if scope not in scopes_for(by):
            raise PermissionDenied("Your roles do not allow that kind of token.")
        if scope != Scope.RECORDS:
            source = None
        elif source not in pushable_sources():
            raise ValidationError("Choose the source that this token pushes to.")
        secret = f"cb_{new_secret()}"
        token = self.create(
            name=name,
            scope=scope,
            source=source,
            user=by,
            digest=digest_of(secret),
            expires_at=timezone.now() + timedelta(days=days),
        )
        AuditEvent.objects.log(
            f"token:{token.pk}", Action.TOKEN_MADE, by, scope=token.scope, source=token.source_id
        )
        return secret

    def authenticate(self, secret: str) -> "Token | None":
        now = timezone.now()
        live = self.filter(revoked_at=None, expires_at__gt=now, user__is_active=True)
        token = live.filter(digest=digest_of(secret)).select_related("user", "source").first()
        if token and not (token.last_used_at and now - token.last_used_at < timedelta(minutes=1)):
            self.filter(pk=token.pk).update(last_used_at=now)
        return token

    def visible_to(self, user: User) -> models.QuerySet["Token"]:
        return self.all() if Role.ADMIN in roles_of(user) else self.filter(user=user)


class Token(models.Model):
    name = models.CharField(max_length=60)
    scope = models.CharField(max_length=20, choices=Scope)
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = Tokens()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(scope="records", source__isnull=False)
                | ~models.Q(scope="records") & models.Q(source=None),
                name="only_a_records_token_names_a_source",
            )
        ]

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()

    @transaction.atomic
    def revoke(self, *, by: User) -> None:
        live = Token.objects.visible_to(by).filter(pk=self.pk, revoked_at=None)
        if live.update(revoked_at=timezone.now()):
            AuditEvent.objects.log(f"token:{self.pk}", Action.TOKEN_REVOKED, by)
