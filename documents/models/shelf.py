"""Which text of each blueprint is in force: ours, a file's, or one that Compliance approved."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db import models, transaction

from documents import blueprints
from documents.blueprints.schema import Blueprint
from documents.models.blueprints import BlueprintVersion, StoredBlueprint, Warrant
from documents.refusals import Code, Refused
from documents.rules.guards import require_blueprint_keeper
from sources.actions import Action
from sources.locks import lock
from sources.models import AuditEvent
from sources.roles import Role, User, roles_of

POLICY = "blueprints"  # The chain in the audit log that says whether unapproved ones are allowed.


def log(name: str, action: Action, by: User | None, **data: Any) -> None:
    AuditEvent.objects.log(f"blueprint:{name}", action, by, **data)


class BlueprintListing(models.Model):
    """What the firm has decided about a blueprint, whichever version is in force."""

    name = models.CharField(max_length=50, primary_key=True)
    retired = models.BooleanField(default=False)
    # The supplied blueprint that it was altered or copied from, as the firm last read it.
    supplied = models.ForeignKey(StoredBlueprint, models.PROTECT, null=True, related_name="+")


@dataclass(frozen=True)
class Shelved:
    text: str

    @property
    def digest(self) -> str:
        return blueprints.digest_of(self.text)

    @property
    def spec(self) -> Blueprint:
        return blueprints.parse_stored(self.text)


class Shelf:
    """The blueprints as they stand now. Make another to see a later change."""

    @cached_property
    def _read(self) -> tuple[list[str], dict[Path, str]]:
        return blueprints.read_all()

    @property
    def broken_files(self) -> list[str]:
        return list(self._read[1].values())

    @cached_property
    def supplied(self) -> dict[str, Shelved]:
        every = map(Shelved, self._read[0])
        return {each.spec.id: each for each in every if each.digest in blueprints.RELEASED}

    @cached_property
    def files(self) -> dict[str, Shelved]:
        """Any text that no release supplied, even if it was put in place of one of ours."""
        every = map(Shelved, self._read[0])
        return {each.spec.id: each for each in every if each.digest not in blueprints.RELEASED}

    @cached_property
    def latest(self) -> dict[str, BlueprintVersion]:
        newest = BlueprintVersion.objects.values("name").annotate(last=models.Max("pk"))
        versions = BlueprintVersion.objects.filter(pk__in=newest.order_by().values("last"))
        return {each.name: each for each in versions.select_related("blueprint")}

    @cached_property
    def trusted(self) -> dict[str, Shelved]:
        """The last text of each that somebody stands behind."""
        approved = {name: Shelved(each.blueprint.text) for name, each in self.latest.items()}
        return self.supplied | approved

    @cached_property
    def new_files(self) -> dict[str, Shelved]:
        """The files that have come or changed since Compliance last approved their blueprint."""
        return {
            name: file
            for name, file in self.files.items()
            if not (version := self.latest.get(name))
            or file.digest not in (version.over_file, version.blueprint_id)
        }

    @cached_property
    def in_force(self) -> dict[str, Shelved]:
        return self.trusted | ({} if self.new_files and self.only_approved else self.new_files)

    @property
    def specs(self) -> list[Blueprint]:
        return [each.spec for each in self.in_force.values()]

    @cached_property
    def listings(self) -> dict[str, BlueprintListing]:
        return BlueprintListing.objects.in_bulk()

    def is_retired(self, name: str) -> bool:
        return name in self.listings and self.listings[name].retired

    @property
    def to_start(self) -> dict[str, Blueprint]:
        return {spec.id: spec for spec in self.specs if not self.is_retired(spec.id)}

    @cached_property
    def only_approved(self) -> bool:
        last = AuditEvent.objects.filter(subject=POLICY).order_by("sequence").last()
        return last is not None and last.action == Action.UNAPPROVED_BARRED

    def bars(self, digest: str) -> bool:
        is_ours = digest in blueprints.RELEASED
        return not is_ours and self.only_approved and Warrant.of(digest).is_lacking

    def named(self, name: str) -> Shelved:
        if name in self.in_force:
            return self.in_force[name]
        if name in self.files:
            detail = "Nobody has approved that blueprint, and the firm allows only approved ones."
            raise Refused(Code.APPROVAL_REQUIRED, detail)
        detail = f"Choose a blueprint from: {', '.join(self.to_start)}."
        raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, detail)

    def changed_by_a_release(self, name: str) -> tuple[str, str] | None:
        """What we supplied when the firm made this one its own, and what we supply now."""
        then = self.listings[name].supplied if name in self.listings else None
        now = self.supplied.get(then.name) if then else None
        if then and now and now.digest != then.digest and now != self.in_force.get(name):
            return then.text, now.text
        return None

    # Changes

    def take_to_start(self, name: str, *, by: User) -> StoredBlueprint:
        if self.is_retired(name):
            detail = (
                f"The firm has retired “{self.named(name).spec.title}”, so none can be started."
            )
            raise Refused(Code.NOT_PERMITTED, detail)
        return self.take(name, by=by)

    @transaction.atomic(savepoint=False)
    def take(self, name: str, *, by: User) -> StoredBlueprint:
        """The text in force, for a document. A file's first use is logged."""
        stored = StoredBlueprint.keep((shelved := self.named(name)).text)
        if shelved == self.new_files.get(name):
            used = AuditEvent.objects.filter(
                subject=f"blueprint:{name}", action=Action.BLUEPRINT_FIRST_USED
            )
            if not used.filter(data__digest=stored.digest).exists():
                self.descend(name, self.supplied_behind(name))
                log(name, Action.BLUEPRINT_FIRST_USED, by, digest=stored.digest)
        return stored

    def supplied_behind(self, name: str) -> StoredBlueprint | None:
        """The text of ours that this blueprint, and so any copy of it, was made from."""
        if name in self.listings and self.listings[name].supplied:
            return self.listings[name].supplied
        return StoredBlueprint.keep(self.supplied[name].text) if name in self.supplied else None

    def descend(self, name: str, supplied: StoredBlueprint | None) -> None:
        BlueprintListing.objects.update_or_create(name=name, defaults={"supplied": supplied})

    @transaction.atomic
    def mark_release_read(self, name: str, *, by: User) -> None:
        """The firm has read what a release changed, and keeps its own version as it is."""
        require_blueprint_keeper(by)
        if change := self.changed_by_a_release(name):
            self.descend(name, now := StoredBlueprint.keep(change[1]))
            log(name, Action.BLUEPRINT_RELEASE_READ, by, digest=now.digest)

    @transaction.atomic
    def retire(self, name: str, retired: bool = True, *, by: User) -> None:
        """Take it off Start, or put it back. The documents that use it carry on."""
        require_blueprint_keeper(by)
        BlueprintListing.objects.get_or_create(name=name)
        if BlueprintListing.objects.filter(name=name, retired=not retired).update(retired=retired):
            log(name, Action.BLUEPRINT_RETIRED if retired else Action.BLUEPRINT_BROUGHT_BACK, by)

    @staticmethod
    @transaction.atomic
    def allow_only_approved(only: bool, *, by: User) -> None:
        require_blueprint_keeper(by)
        if not only and Role.COMPLIANCE not in roles_of(by):
            raise Refused(Code.NOT_PERMITTED, "Only Compliance can allow unapproved files again.")
        lock(POLICY)
        if Shelf().only_approved != only:
            action = Action.UNAPPROVED_BARRED if only else Action.UNAPPROVED_ALLOWED
            AuditEvent.objects.log(POLICY, action, by)
