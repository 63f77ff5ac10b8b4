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
from sources.roles import Role, User, holders_of, is_staff, roles_of


class Pairing(models.Model):
    """A paraplanner works for an adviser."""

    paraplanner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="paraplanners"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["paraplanner", "adviser"], name="paired_once")
        ]


def advisers_behind(user: User) -> list[int]:
    """The ids of those whose clients this person works on: their own, and as a paraplanner."""
    roles = roles_of(user)
    served = holders_of(Role.ADVISER).filter(paraplanners__paraplanner=user.pk)
    return [
        *[user.pk] * (Role.ADVISER in roles),
        *(served.values_list("pk", flat=True) if Role.PARAPLANNER in roles else []),
    ]


class ClientQuerySet(models.QuerySet["Client"]):
    def of_advisers(self, ids: list[int]) -> "ClientQuerySet":
        """Their own clients, and the members of their households."""
        if not ids:
            return self.none()
        own = Client.advisers.through.objects.filter(user__in=ids).values("client")
        members = Client.objects.filter(household__in=own).values("pk")
        return self.filter(pk__in=own.union(members))

    def advised_by(self, user: User) -> "ClientQuerySet":
        return self.of_advisers([user.pk] * (Role.ADVISER in roles_of(user)))

    def prepared_by(self, user: User) -> "ClientQuerySet":
        """The clients whose drafts this person may work on, as adviser or as paraplanner."""
        return self.of_advisers(advisers_behind(user))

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
        return self if Role.ADMIN in roles_of(user) else self.prepared_by(user)

    def placed_by(self, user: User) -> "ClientQuerySet":
        """Those whom this person may move between households, which changes who sees them."""
        return self if Role.ADMIN in roles_of(user) else self.advised_by(user)

    def visible_to(self, user: User) -> "ClientQuerySet":
        return self if is_staff(user) else self.prepared_by(user)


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

    @property
    def with_reference(self) -> str:
        return f"{self.name} ({self.reference})" if self.name else self.reference

    def is_advised_by(self, user: User) -> bool:
        return Client.objects.advised_by(user).filter(pk=self.pk).exists()

    def is_prepared_by(self, user: User) -> bool:
        return Client.objects.prepared_by(user).filter(pk=self.pk).exists()

    def working_advisers(self) -> "models.QuerySet[User]":
        theirs = Client.advisers.through.objects.filter(client__in=[self.pk, self.household_id])
        return holders_of(Role.ADVISER).filter(pk__in=theirs.values("user")).order_by("pk")

    def may_change_household(self, user: User) -> bool:
        """Taking a member out stops the household's documents, so only its advisers may."""
        return Client.objects.placed_by(user).filter(pk=self.household_id or self.pk).exists()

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
