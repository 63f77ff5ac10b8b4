"""The settings that a person can change on a page. A value in the environment wins."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction

from sources.actions import Action
from sources.locks import lock
from sources.models.audit import AuditEvent
from sources.roles import User, roles_of
from sources.settable import LEAST_CHARGE, MOST_CHARGE, SETTABLE, TWO_FACTOR, Value


class InForce(Mapping[str, Any]):
    """The settings for one piece of work, read in one query when the first is wanted.

    Nothing is kept for longer, so that every process obeys a change at once.
    """

    @cached_property
    def stored(self) -> dict[str, Any]:
        return dict(Setting.objects.values_list("name", "value"))

    def __getitem__(self, name: str) -> Any:
        default = getattr(settings, name)
        return default if os.environ.get(name) else self.stored.get(name, default)

    def __iter__(self) -> Iterator[str]:
        return iter(SETTABLE)

    def __len__(self) -> int:
        return len(SETTABLE)


class Settings(models.Manager["Setting"]):
    def value(self, name: str) -> Any:
        return self.in_force()[name]

    def in_force(self) -> InForce:
        return InForce()

    @transaction.atomic
    def change(
        self, wanted: Mapping[str, object], *, by: User, seen: Mapping[str, object] | None = None
    ) -> dict[str, Value]:
        """Set all of these or none, and return those that changed. `seen` is what a page showed."""
        lock("settings")
        now = self.in_force()
        cleaned = {name: allowed(name, value, by) for name, value in wanted.items()}
        changes = {name: value for name, value in cleaned.items() if value != now[name]}
        for name in changes:
            if seen is not None and seen.get(name) != now[name]:
                raise ValidationError(
                    f"Someone changed “{SETTABLE[name].label}” to "
                    f"{SETTABLE[name].in_words(now[name])} while your page was open. "
                    "Nothing was saved. Open the page again to see it."
                )
        require_workable(changes, now, by)
        for name, after in changes.items():
            before = now[name]
            # The default is never stored: it may be 20, and 20.0 would give a finding a new id.
            if after == SETTABLE[name].default:
                self.filter(name=name).delete()
            else:
                self.update_or_create(name=name, defaults={"value": after})
            AuditEvent.objects.log(
                "settings", Action.SETTING_CHANGED, by, setting=name, before=before, after=after
            )
        return changes


def allowed(name: str, value: object, by: User) -> Value:
    settable = SETTABLE.get(name)
    if not settable:
        raise ValidationError(f"{name} cannot be set here.")
    if settable.role not in roles_of(by):
        raise PermissionDenied(f"Only {settable.role} can change “{settable.label}”.")
    if settable.is_fixed:
        raise ValidationError(
            f"The server’s environment fixes “{settable.label}”, so it cannot be changed here."
        )
    return settable.clean(value)


def require_workable(changes: Mapping[str, Value], now: InForce, by: User) -> None:
    if changes.get(TWO_FACTOR) and not is_mfa_enabled(by):
        # Or their next page would be the set-up, with no way back here if it failed them.
        raise ValidationError(
            "Set up two-factor sign-in for yourself before you require it of everyone."
        )
    least, most = (changes.get(name, now[name]) for name in (LEAST_CHARGE, MOST_CHARGE))
    if changes.keys() & {LEAST_CHARGE, MOST_CHARGE} and least >= most:
        raise ValidationError(
            f"The lowest usual charge, {least:g}%, must be below the highest, {most:g}%."
        )


class Setting(models.Model):
    name = models.CharField(max_length=60, primary_key=True)  # That of its variable.
    value = models.JSONField()

    objects = Settings()
