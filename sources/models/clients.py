"""Clients, their accounts, and who may see them."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Q
from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.urls import reverse

from sources.models.staging import Published, Stageable
from sources.roles import Role, User, holders_of, roles_of


class ClientQuerySet(models.QuerySet["Client"]):
    def advised_by(self, user: User) -> "ClientQuerySet":
        """The user's own clients, and the members of their households."""
        if Role.ADVISER not in roles_of(user):
            return self.none()
        own = Client.advisers.through.objects.filter(user=user).values("client")
        members = Client.objects.filter(household__in=own).values("pk")
        return self.filter(pk__in=own.union(members))

    def in_use(self) -> "ClientQuerySet":
        return self.filter(put_away=False)

    def unassigned(self) -> "ClientQuerySet":
        """Those whom no working adviser can see."""
        advisers = holders_of(Role.ADVISER)
        return self.exclude(advisers__in=advisers).exclude(household__advisers__in=advisers)

    def less_members(self) -> "ClientQuerySet":
        """Less those whose household is among them, since its document covers them."""
        return self.exclude(household__in=self)

    def kept_by(self, user: User) -> "ClientQuerySet":
        """The clients whose details and records this person may enter."""
        return self if Role.ADMIN in roles_of(user) else self.advised_by(user)

    def visible_to(self, user: User) -> "ClientQuerySet":
        if roles_of(user) & {Role.COMPLIANCE, Role.ADMIN}:
            return self
        return self.advised_by(user)


class Client(Stageable):
    """A person, or a household of persons."""

    reference = models.CharField(max_length=60, unique=True)
    name = models.CharField(max_length=200, db_index=True)
    is_household = models.BooleanField(default=False)
    household = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="members"
    )
    advisers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="clients")
    put_away = models.BooleanField(default=False)  # Entered by mistake, so no list offers them.

    objects = Published.from_queryset(ClientQuerySet)()
    with_staged = models.Manager["Client"]()

    def __str__(self) -> str:
        return self.name or self.reference

    def get_absolute_url(self) -> str:
        return reverse("sources:client", args=[self.reference])

    def is_advised_by(self, user: User) -> bool:
        return Client.objects.advised_by(user).filter(pk=self.pk).exists()

    def may_leave_household(self, user: User) -> bool:
        """Taking a member out stops the household's documents, so only its keepers may."""
        kept = Client.objects.kept_by(user)
        return self.household_id is None or kept.filter(pk=self.household_id).exists()

    def with_members(self) -> ClientQuerySet:
        return Client.objects.filter(Q(pk=self.pk) | Q(household=self))


@receiver(m2m_changed, sender=Client.advisers.through)
def grant_adviser_role(
    instance: Any, action: str, reverse: bool, pk_set: set[int], **kwargs: Any
) -> None:
    """Giving someone a client makes them an adviser. Losing the role still ends their access."""
    if action == "post_add" and pk_set:
        Group.objects.get(name=Role.ADVISER).user_set.add(*([instance.pk] if reverse else pk_set))


class Account(Stageable):
    reference = models.CharField(max_length=60, unique=True)
    provider = models.CharField(max_length=100, blank=True)
    wrapper = models.CharField(max_length=100, blank=True)
    currency = models.CharField(max_length=3, default="GBP")
    owners = models.ManyToManyField(Client, related_name="accounts")
    closed_on = models.DateField(null=True, blank=True)
    put_away = models.BooleanField(default=False)

    objects = Published["Account"]()
    with_staged = models.Manager["Account"]()

    def __str__(self) -> str:
        return self.called("")

    def called(self, label: str) -> str:
        """The account's own name, with its provider and wrapper unless that name gives them."""
        plan = " ".join(filter(None, [self.provider, self.wrapper]))
        if label.casefold() in (plan or self.reference).casefold():
            name = plan
        elif (self.provider or plan).casefold() in label.casefold():
            name = label
        else:
            name = f"{label}, {plan}"
        return f"{name} ({self.reference})" if name else self.reference

    def may_change_owners(self, user: User) -> bool:
        """Owners decide who sees an account, so once it exists only an admin changes them."""
        return self.pk is None or Role.ADMIN in roles_of(user)
