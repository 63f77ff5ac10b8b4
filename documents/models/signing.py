"""Handing a draft between a paraplanner and its adviser, and the adviser's attestation."""

from documents.actors import Actor
from documents.models.attestations import Attestation
from documents.models.drafts import DraftableDocument
from documents.rules import guards, signing
from sources.actions import Action
from sources.roles import User


class SignableDocument(DraftableDocument):
    class Meta:
        abstract = True

    def hand_to(self, user: User, note: str = "", *, by: Actor) -> None:
        """Put it on the home page of its adviser, or of a paraplanner. Nothing in it changes."""
        with self.drafting(by, "hand_to"):
            guards.require_person(by)
            signing.require_may_hold(self, user)
            note = note.strip() and guards.require_note(note, "a note")
            if (self.holder_id, self.holder_note) != (user.pk, note):
                self.holder, self.holder_note = user, note
                self.save(update_fields=["holder", "holder_note"])
                is_over = user.pk == self.adviser_id
                self.log(Action.HANDED_OVER if is_over else Action.HANDED_BACK, by, to=user.pk)

    def pass_to(self, adviser: User, note: str = "", *, by: Actor) -> None:
        """Another of the client's advisers will sign it, once they have attested it afresh."""
        with self.drafting(by, "pass_to"):
            guards.require_person(by)
            signing.require_may_sign(self, adviser)
            if (was := self.adviser_id) != adviser.pk:
                self.holder_note = note.strip() and guards.require_note(note, "a note")
                self.adviser = self.holder = adviser
                self.prepared = self.edition + 1
                self.save_change(Action.PASSED_ON, by, was=was, to=adviser.pk)

    def attest_draft(self, *, by: Actor) -> None:
        """The signer answers for what others have written and chosen, as it now stands."""
        with self.drafting(by, "attest_draft") as contents:
            guards.require_person(by)
            guards.require_adviser(self.client, by)
            signing.require_signer(self, by)
            if not signing.awaits_attesting(contents):
                return
            guards.require_fresh_page(self, by, lambda: contents)
            entries = signing.to_attest(contents)
            attestation = Attestation.objects.create(
                document_id=self.pk,
                edition=self.edition + 1,
                values={each.key: signing.as_attested(each) for each in entries},
                declaration=signing.DECLARATION,
                by=by.user,
                by_name=str(by.user),
            )
            keys = list(attestation.values)
            self.save_change(Action.ATTESTED, by, fields=keys, vouch_for=[attestation])
