"""One person's change to a blueprint, from its first edit to a second person's approval."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import models, transaction
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from documents import blueprints
from documents.actors import Actor
from documents.authoring.comparing import Comparison
from documents.authoring.faults import Examination
from documents.authoring.files import as_toml
from documents.authoring.merging import Merge
from documents.authoring.plain import first_free
from documents.authoring.work import Work
from documents.models.blueprints import BlueprintVersion, StoredBlueprint
from documents.models.shelf import Shelf, log
from documents.refusals import Code, Refused
from documents.rules.guards import require_blueprint_keeper, require_compliance
from sources.actions import Action
from sources.kinds import Kind
from sources.locks import hold_records_still, lock
from sources.models import Fact, Record
from sources.nudging import nudge
from sources.roles import User

CHECK_BLUEPRINT = "documents.tasks.check_blueprint"


class Stage(models.TextChoices):
    EDITING = "editing", "Being written"
    WAITING = "waiting", "Awaiting approval"
    APPROVED = "approved"
    DISCARDED = "discarded", "Put aside"


def approved_wording(*, clauses: bool = True) -> dict[str, str]:
    """Each text by its id. A clause has a topic, and is for an adviser to choose."""
    records = Record.objects.current().filter(kind=Kind.WORDING).select_related("sheet")
    newest = {each.record_id: each for each in records.order_by("as_of")}
    wanted = (each for each in newest.values() if clauses or not each.value_of("topic"))
    return {each.record_id: each.value_of("wording") or "" for each in wanted}


def names_meaning(meaning: str) -> bool:
    """Whether any blueprint, or any work on one, names this fact of the firm's."""
    return (
        StoredBlueprint.objects.filter(text__contains=meaning).exists()
        or BlueprintProposal.objects.open().filter(work_json__contains=meaning).exists()
        or any(meaning in each.text for each in Shelf().files.values())
    )


class Proposals(models.QuerySet["BlueprintProposal"]):
    def open(self) -> "Proposals":
        return self.filter(stage__in=[Stage.EDITING, Stage.WAITING])

    def unchecked(self) -> "Proposals":
        return self.filter(stage=Stage.WAITING, gaps__isnull=True)

    def free_name(self, title: str) -> str:
        shelf = Shelf()
        stem = slugify(title).replace("_", "-").lstrip("0123456789-")[:44] or "letter"
        taken = {*shelf.trusted, *shelf.files, *self.open().values_list("name", flat=True)}
        taken.update(StoredBlueprint.objects.values_list("name", flat=True))
        return first_free(stem, "-", taken)

    @transaction.atomic
    def begin(
        self, work: Work, *, by: User, like: str = "", copy_of: str = "", key: UUID | None = None
    ) -> "BlueprintProposal":
        """`like` is the file that the work was read from, and `key` that of the form."""
        require_blueprint_keeper(by)
        lock(f"proposals:{by.pk}")
        if key and (already := self.filter(key=key, author=by).first()):
            return already
        name = work.head["id"]
        current = Shelf().in_force.get(name)
        return self.create(
            name=name,
            author=by,
            key=key,
            base=StoredBlueprint.keep(current.text) if current else None,
            copy_of=copy_of,
            like=like,
            work_json=work.model_dump_json(),
        )

    @transaction.atomic
    def change(self, name: str, *, by: User) -> "BlueprintProposal":
        """This person's open change to a blueprint, begun now if they have none."""
        lock(f"proposals:{by.pk}")
        if own := self.open().filter(name=name, author=by).last():
            return own
        shelf = Shelf()
        text = (shelf.in_force.get(name) or shelf.files.get(name) or shelf.named(name)).text
        return self.begin(Work.of(tomllib.loads(text)), like=text, by=by)

    @transaction.atomic
    def of_the_file(self, name: str, *, by: User) -> "BlueprintProposal":
        """Put the folder's file before Compliance as it stands. Nobody here wrote it."""
        require_blueprint_keeper(by)
        hold_records_still()
        lock(f"blueprint:{name}")
        shelf = Shelf()
        if not (file := shelf.new_files.get(name)):
            raise Refused(Code.REVIEW_OUT_OF_DATE, "No file of that blueprint awaits approval.")
        if already := self.open().filter(author=None, proposed=file.digest).first():
            return already
        work = Work.of(tomllib.loads(file.text))
        proposal = BlueprintProposal(name=name, like=file.text, work_json=work.model_dump_json())
        proposal.base = StoredBlueprint.keep((shelf.in_force.get(name) or file).text)
        proposal.put_forward(by, shelf)
        return proposal


class BlueprintProposal(models.Model):
    name = models.CharField(max_length=50, db_index=True)
    # Only its author can edit it, so two people's work never overwrites. A file has no author.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    key = models.UUIDField(null=True)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.EDITING)
    changed_at = models.DateTimeField(default=timezone.now)

    # What was in force when the work began, or last took in other people's changes.
    base = models.ForeignKey(StoredBlueprint, models.PROTECT, null=True, related_name="+")
    copy_of = models.CharField(max_length=50, blank=True)
    # A newer text of ours, whose changes it has taken in.
    supplied = models.ForeignKey(StoredBlueprint, models.PROTECT, null=True, related_name="+")
    like = models.TextField(blank=True)  # The file whose comments and layout are kept.
    work_json = models.TextField()  # No JSON column keeps the order of a choice's options.
    note = models.TextField(blank=True)

    proposed = models.ForeignKey(StoredBlueprint, models.PROTECT, null=True, related_name="+")
    gaps = models.JSONField(null=True)  # None until the six checks have run on what was proposed.
    check_due_at = models.DateTimeField(null=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    comment = models.TextField(blank=True)

    objects = Proposals.as_manager()

    def __str__(self) -> str:
        return str(self.work.head["title"])

    def get_absolute_url(self) -> str:
        return reverse("documents:proposal", args=[self.pk])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        self.__dict__.pop("work", None)

    @cached_property
    def work(self) -> Work:
        return Work.model_validate_json(self.work_json)

    @property
    def text(self) -> str:
        """As TOML: what was proposed or, while it is being written, what would be."""
        return self.proposed.text if self.proposed else as_toml(self.work.data(), self.like)

    def examine(self, shelf: Shelf) -> Examination:
        facts = {each.meaning: not each.retired for each in Fact.objects.all()}
        trusted = [each.spec for each in (*shelf.supplied.values(), *shelf.trusted.values())]
        return Examination(self.work, facts, approved_wording(), trusted, is_a_file=not self.author)

    def comparison(self, shelf: Shelf) -> Comparison:
        """Never with an unapproved file, whose sentences would then pass unread."""
        old = shelf.trusted.get(self.name) or shelf.trusted.get(self.copy_of)
        return Comparison(tomllib.loads(old.text) if old else None, tomllib.loads(self.text))

    def is_overtaken(self, shelf: Shelf) -> bool:
        """Whether the blueprint has changed since this work began."""
        if not self.author and (file := shelf.new_files.get(self.name)):
            return file.digest != self.proposed_id
        current = shelf.in_force.get(self.name)
        return current is not None and current.digest != self.base_id

    def rivals(self) -> Proposals:
        others = BlueprintProposal.objects.open().filter(name=self.name).exclude(pk=self.pk)
        return others.exclude(author=None).select_related("author")

    # What its author does

    @contextmanager
    def editing(self, by: User) -> Iterator[Work]:
        with self.locked():
            self.require_author(by)
            if self.stage != Stage.EDITING:
                now = self.get_stage_display().lower()
                raise Refused(
                    Code.DOCUMENT_LOCKED, f"This is no longer being written: it is {now}."
                )
            yield self.work
            self.work_json, self.changed_at = self.work.model_dump_json(), timezone.now()
            self.save()

    def take_in_changes(self, *, by: User) -> list[str]:
        """Those that were approved meanwhile. Gives the sections where both changed one thing."""
        with self.editing(by):
            shelf = Shelf()
            if not self.is_overtaken(shelf):
                return []
            was, self.base = self.base, StoredBlueprint.keep(shelf.named(self.name).text)
            return self.merge(was.text if was else "sections = []", self.base.text)

    def take_in_release(self, *, by: User) -> list[str]:
        with self.editing(by):
            change = Shelf().changed_by_a_release(self.name)
            if not change or self.supplied_id == blueprints.digest_of(change[1]):
                return []
            self.supplied = StoredBlueprint.keep(change[1])
            return self.merge(*change)

    def propose(self, *, by: User) -> None:
        with self.locked():
            self.require_author(by)
            if self.stage == Stage.WAITING:
                return
            with self.editing(by):
                if self.is_overtaken(shelf := Shelf()):
                    detail = "It has been changed since you began. Bring in its changes first."
                    raise Refused(Code.REVIEW_OUT_OF_DATE, detail)
                current = shelf.trusted.get(self.name)
                if current and current.text == self.text and self.name not in shelf.new_files:
                    raise Refused(Code.NOT_PERMITTED, "Nothing has been changed yet.")
                self.put_forward(by, shelf)

    def take_back(self, *, by: User) -> None:
        with self.locked():
            self.require_author(by)
            if self.stage == Stage.WAITING:
                self.end_waiting(by)
            elif self.stage == Stage.DISCARDED:
                self.stage, self.proposed = Stage.EDITING, None
                self.save()

    def discard(self, *, by: User) -> None:
        with self.locked():
            self.require_author(by)
            if self.stage == Stage.WAITING:
                self.end_waiting(by)
            if self.stage == Stage.EDITING:
                self.stage = Stage.DISCARDED
                self.save()

    # What the worker and Compliance do

    def record_checks(self, digest: str, gaps: list[str]) -> None:
        with self.locked():
            if (self.stage, self.proposed_id, self.gaps) != (Stage.WAITING, digest, None):
                return
            self.gaps = gaps
            self.save()
            log(self.name, Action.BLUEPRINT_CHECKED, None, digest=digest, gaps=len(gaps))

    def require_approvable(self, by: User, shelf: Shelf) -> None:
        require_compliance(Actor(by))
        if self.stage != Stage.WAITING:
            raise Refused(Code.REVIEW_OUT_OF_DATE, "It is not awaiting approval.")
        if by == self.author:
            detail = "You wrote this, so someone else in Compliance must approve it."
            raise Refused(Code.REVIEWER_NOT_INDEPENDENT, detail)
        if self.is_overtaken(shelf):
            detail = "The blueprint has changed since this was written. Return it to its author."
            raise Refused(Code.REVIEW_OUT_OF_DATE, detail)
        if self.gaps != []:
            why = "The checks found a gap." if self.gaps else "The checks have not finished."
            raise Refused(Code.FINDINGS_UNRESOLVED, f"{why} It cannot be approved until they pass.")

    def approve(self, digest: str, *, by: User, accepts: bool = False) -> BlueprintVersion:
        """`accepts` is for any typed figures, and any weakening of what was regulated."""
        with self.locked():
            if (self.stage, self.decided_by, self.proposed_id) == (Stage.APPROVED, by, digest):
                return BlueprintVersion.objects.filter(blueprint=digest).latest("pk")
            self.require_approvable(by, shelf := Shelf())
            if digest != self.proposed_id:
                raise Refused(Code.REVIEW_OUT_OF_DATE, "It has been changed. Read it again.")
            if self.comparison(shelf).needs_accepting and not accepts:
                detail = "Tick the box to accept what is pointed out above, or return it."
                raise Refused(Code.FINDINGS_UNRESOLVED, detail)
            last, file = shelf.latest.get(self.name), shelf.files.get(self.name)
            version = BlueprintVersion.objects.create(
                name=self.name,
                number=last.number + 1 if last else 1,
                blueprint_id=digest,
                over_file=file.digest if file else "",
                note=self.note,
                written_by_name=str(self.author or ""),
                approved_by=by,
                approved_by_name=str(by),
            )
            parent = self.name if last else self.copy_of or self.name
            shelf.descend(self.name, self.supplied or shelf.supplied_behind(parent))
            self.stage, self.decided_by = Stage.APPROVED, by
            self.save()
            approved, number = Action.BLUEPRINT_APPROVED, version.number
            log(self.name, approved, by, digest=digest, number=number, vouch_for=[version])
            return version

    def send_back(self, comment: str, *, by: User) -> None:
        with self.locked():
            require_compliance(Actor(by))
            if self.stage != Stage.WAITING:
                raise Refused(Code.REVIEW_OUT_OF_DATE, "It is not awaiting approval.")
            if not comment.strip():
                raise Refused(Code.OVERWRITE_WITHOUT_REASON, "Say what should change.")
            self.end_waiting(by, comment)

    # The steps that those share

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The records are held too, so that no fact is removed as a blueprint takes it up."""
        with transaction.atomic():
            hold_records_still()
            lock(f"blueprint:{self.name}")
            self.refresh_from_db()
            yield

    def require_author(self, by: User) -> None:
        require_blueprint_keeper(by)
        if by != self.author:
            raise Refused(Code.NOT_PERMITTED, "Only the person who began this change can do that.")

    def merge(self, base: str, theirs: str) -> list[str]:
        merged = Merge.of(self.work, tomllib.loads(base), tomllib.loads(theirs) | {"id": self.name})
        self.work = self.work.succeeded_by(merged.data)
        return merged.clashes

    def put_forward(self, by: User, shelf: Shelf) -> None:
        if faults := self.examine(shelf).stopping:
            first, *others = faults
            detail = f"It cannot be sent yet. {first.said}"
            if others:
                detail += f" There {pluralize(others, 'is,are')} {len(others)} more."
            raise Refused(Code.FINDINGS_UNRESOLVED, detail)
        blueprints.parse(text := self.text if self.author else self.like)
        self.proposed, self.stage = StoredBlueprint.keep(text), Stage.WAITING
        self.gaps, self.check_due_at, self.decided_by, self.comment = None, timezone.now(), None, ""
        self.save()
        log(self.name, Action.BLUEPRINT_PROPOSED, by, digest=self.proposed_id)
        nudge(CHECK_BLUEPRINT, self.pk)

    def end_waiting(self, by: User, comment: str = "") -> None:
        log(self.name, Action.BLUEPRINT_RETURNED, by, digest=self.proposed_id)
        self.stage = Stage.EDITING if self.author else Stage.DISCARDED
        self.proposed, self.decided_by, self.comment = None, by, comment
        self.save()
