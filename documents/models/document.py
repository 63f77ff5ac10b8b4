"""The document: starting it, submitting it, and letting it leave. drafts.py has its editing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.db import models, transaction
from django.db.models import F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from documents import blueprints, rendering
from documents.actors import Actor
from documents.choices import Copy, Format
from documents.contents import Contents
from documents.findings import Finding, findings_in
from documents.models.base import RELATED
from documents.models.blueprints import Numbering, StoredBlueprint
from documents.models.drafts import DraftableDocument
from documents.models.exports import Delivery, Export, Issue, Sending
from documents.models.fields import Field
from documents.models.flags import Flag, Referral
from documents.models.reviews import Review
from documents.output import destinations, mail
from documents.output.files import Released
from documents.refusals import Code, Refused
from documents.rules import freezing, guards, readiness
from documents.rules.gate import Gate, require_listed, require_reader
from documents.rules.independence import eligible_reviewers
from documents.states import SUBMITTED, TRANSITIONS, ReviewStatus, State
from sources.actions import Action
from sources.locks import hold_records_still
from sources.models import Client
from sources.roles import Role, User, holders_of, roles_of


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible_to(self, user: User) -> "DocumentQuerySet":
        if Role.COMPLIANCE in roles_of(user):
            return self
        return self.filter(client__in=Client.objects.advised_by(user))

    def readable(self) -> "DocumentQuerySet":
        return self.select_related(*RELATED)

    def with_alarms(self) -> "DocumentQuerySet":
        """For lists: which have an open flag, and which cite a record that has changed since."""
        older = Field.objects.filter(
            document=OuterRef("pk"), record_version__lt=F("record__version")
        )
        flags = Flag.objects.filter(review__document=OuterRef("pk"), status=Flag.Outcome.OPEN)
        # Not `Exists`, which PostgreSQL may work out for every document to show twenty-five.
        return self.annotate(cites_older=older.values("pk")[:1], flagged=flags.values("pk")[:1])

    def addressees(self, blueprint: str, clients: models.QuerySet[Client]) -> list[Client]:
        """Whom to start drafts for. A blueprint about one person goes to each household member."""
        if blueprints.installed()[blueprint].repeats.isdisjoint({"person", "account"}):
            people, households = (
                clients.filter(is_household=False),
                clients.filter(is_household=True),
            )
            clients = Client.objects.filter(Q(pk__in=people) | Q(household__in=households))
        return list(clients.order_by("name"))

    @transaction.atomic
    def start(
        self, blueprint: str, client: Client, *, by: Actor, as_at: date | None = None
    ) -> "Document":
        """Start a draft. A review rolls forward from the client's last issued one."""
        hold_records_still()
        guards.require_adviser(client, by)
        stored = StoredBlueprint.current(blueprint)
        as_at = as_at or timezone.localdate()
        earlier = Document.objects.filter(
            client=client, blueprint__name=blueprint, reviews__issue__isnull=False, as_at__lte=as_at
        )
        document = self.create(
            reference=Numbering.next_reference(stored.spec.prefix),
            client=client,
            blueprint=stored,
            as_at=as_at,
            adviser=by.user,
            previous=earlier.order_by("as_at", "pk").last() if stored.spec.looks_back else None,
        )
        document.add_lacking_subjects()
        document.log(Action.STARTED, by, blueprint=stored.digest)
        return document


class Document(DraftableDocument):
    objects = DocumentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("documents:document", args=[self.reference])

    def findings(self) -> list[Finding]:
        """What was issued keeps the findings that it was submitted with."""
        self.read_again()
        if self.state == State.ISSUED and (review := self.standing_review()):
            return [Finding(**each) for each in review.frozen["findings"]]
        return findings_in(self.contents())

    def render_markdown(self) -> str:
        """The file copy: as it was frozen, once the document has been submitted."""
        self.read_again()
        gate = self.gate(self.contents())
        gate.require_whole_citations()
        gate.require_own_history()
        if gate.review:
            return freezing.markdown_of(gate.review.intact(), Copy.FILE)
        return rendering.file_copy(gate.contents)

    def standing_review(self) -> Review | None:
        """The open or approved review of the document as it is now."""
        return self.reviews.last() if self.state in SUBMITTED else None

    def gate(self, contents: Contents, copy: str = Copy.CLIENT) -> Gate[Review]:
        return Gate(contents, copy, self.standing_review())

    @property
    def can_be_cancelled(self) -> bool:
        return self.version == 1 and self.state in TRANSITIONS[Action.CANCELLED][0]

    # What an adviser does with the whole document

    def submit(self, *, by: Actor) -> Review:
        """Freeze all that will be printed, and lock the fields."""
        with self.advising(by, "submit"):
            guards.require_draft(self)
            guards.require_fresh_page(self, by, self.contents)
            contents = self.contents()
            findings = readiness.require_submittable(contents)
            frozen = freezing.freeze(contents, findings, self.reviews.count() + 1)
            review = self.reviews.create(
                number=frozen["number"],
                version=self.version,
                frozen=frozen,
                digest=freezing.digest_of(frozen),
                findings_count=len(findings),
                valuations=freezing.valuations(contents),
                submitted_by=by.user,
            )
            self.printed = [line["key"] for line in frozen["lines"]]
            self.move(Action.SUBMITTED, by, review=review.number, digest=review.digest)
            self.tell_reviewers(contents, "is waiting for review")
            return review

    def reopen(self, *, by: Actor) -> None:
        """End the review, or withdraw from it. After issue, this starts the next version."""
        with self.advising(by, "reopen"):
            if self.state not in SUBMITTED:
                guards.require_draft(self)
                return
            guards.require_fresh_page(self, by, self.contents)
            if self.state == State.ISSUED:
                self.version += 1
            self.end_review(Action.REOPENED, ReviewStatus.WITHDRAWN, by)

    def cancel(self, *, by: Actor) -> None:
        with self.advising(by, "cancel"):
            if self.state == State.CANCELLED:
                return
            if not self.can_be_cancelled:
                raise Refused(
                    Code.DOCUMENT_LOCKED,
                    "What was issued is evidence and cannot be cancelled. "
                    "Issue a corrected version.",
                )
            guards.require_fresh_page(self, by, self.contents)
            self.end_review(Action.CANCELLED, ReviewStatus.WITHDRAWN, by)

    def refer(self, *, by: Actor) -> None:
        """Put an approved document back in the queue, so that a new finding can be accepted."""
        with self.advising(by, "refer"):
            review = self.standing_review()
            if review is None or self.state != State.APPROVED:
                raise Refused(
                    Code.APPROVAL_REQUIRED, "It is no longer an approved, unissued document."
                )
            if Referral.objects.get_or_create(review=review)[1]:
                review.log(Action.REFERRED, by)
                self.tell_reviewers(self.contents(), "has a new finding to review")

    def record_sending(self, sent_on: date, method: str, *, by: Actor) -> Sending:
        """Record when and how the last issued version went to the client."""
        with self.advising(by, "record_sending"):
            review = self.reviews.issued().select_related("issue").last()
            if review is None:
                raise Refused(
                    Code.APPROVAL_REQUIRED, "No client copy has left yet. Download it first."
                )
            return review.issue.record_sending(sent_on, method, by)

    # Leaving

    def export(
        self,
        copy: str = Copy.CLIENT,
        format: str = Format.PDF,
        *,
        by: Actor,
        via: str = "download",
        digest: str | None = None,
    ) -> Released:
        """The approved bytes. The first client copy to leave issues the document."""
        while True:
            with self.leaving(copy, format, by, "export"):
                gate = self.gate(self.contents(), copy)
                review = gate.check(digest)
                if export := Export.objects.stored(review, copy, format):
                    file = export.released()
                    if gate.issues:
                        self.mark_issued(review, by)
                    review.log(
                        Action.EXPORTED, by, copy=copy, format=format, sha256=file.sha256, via=via
                    )
                    return file
            # The worker has not got there. No lock is held meanwhile, so the gate must run again.
            with self.logging_refusals(by, "export"):
                Export.objects.make(review, copy, format)

    def request_delivery(
        self, copy: str, format: str, destination: str, *, by: Actor, digest: str | None = None
    ) -> Delivery:
        """Asking twice delivers once. Asking after a failure starts the attempts again."""
        with self.leaving(copy, format, by, "request_delivery"):
            if destination not in destinations.configured():
                raise Refused(Code.VALUE_NOT_IN_ALLOWED_SET, "No such document store is set up.")
            review = self.gate(self.contents(), copy).check(digest)
            delivery, created = review.deliveries.get_or_create(
                copy=copy,
                format=format,
                destination=destination,
                defaults={"requested_by": by.user},
            )
            if created or delivery.status == Delivery.Status.FAILED:
                delivery.start(by)
            return delivery

    # The steps that those share

    @contextmanager
    def advising(self, by: Actor, attempted: str) -> Iterator[None]:
        with self.locked(by, attempted):
            guards.require_person(by)
            guards.require_adviser(self.client, by)
            yield

    @contextmanager
    def leaving(self, copy: str, format: str, by: Actor, attempted: str) -> Iterator[None]:
        with self.locked(by, attempted):
            require_reader(self, by)
            require_listed(copy, format)
            yield

    def mark_issued(self, review: Review, by: Actor) -> None:
        """Call it within `leaving`, once the gate has passed."""
        self.drop_referral()
        issue = Issue.objects.create(review=review, by=by.user)
        self.move(Action.ISSUED, by, review=review.number, vouch_for=[issue])

    def end_review(self, action: Action, status: ReviewStatus, by: Actor | None) -> None:
        """An approved review is left as it is. It stops standing when its document moves on."""
        ended = list(self.reviews.filter(status=ReviewStatus.OPEN))
        for review in ended:
            review.end(status, by)
        self.drop_referral()
        self.move(action, by, vouch_for=ended)

    def drop_referral(self) -> bool:
        return Referral.objects.filter(review__document=self).delete()[0] > 0

    def tell_reviewers(self, contents: Contents, news: str) -> None:
        path = reverse("documents:review", args=[self.reference])
        mail.tell(eligible_reviewers(contents), f"{self} {news}", path)

    def tell_advisers(self, news: str) -> None:
        """Mail the document's own adviser or, if they no longer have the client, those who do."""
        theirs = Q(clients=self.client_id) | Q(clients__members=self.client_id)
        advisers = list(holders_of(Role.ADVISER).filter(theirs).distinct())
        own = [adviser for adviser in advisers if adviser.pk == self.adviser_id]
        mail.tell(own or advisers, f"{self} {news}", self.get_absolute_url())
