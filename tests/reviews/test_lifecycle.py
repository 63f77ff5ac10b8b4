"""Submitting, approving, returning, reopening and cancelling."""

import pytest

from documents.actors import Actor
from documents.models import Document, Review
from sources.models import AuditEvent
from tests.factories import days_ago, make_client, make_draft, make_valuation, restate
from tests.reviews.factories import approve, issue, refused, submit

VALUATION = f"VAL-PF-1-{days_ago(10)}"


def state_of(document):
    return Document.objects.get(pk=document.pk).state


def test_submitting_freezes_the_text_and_locks_the_fields(draft, me):
    before = draft.render_markdown()
    review = submit(draft)
    assert (review.document, state_of(draft), len(review.digest)) == (draft, "in_review", 64)
    with refused("document_locked"):
        draft.choose_option("addressed_to", "client", "adviser_request", by=me)
    me.user.last_name = "Renamed"
    me.user.save()
    assert draft.render_markdown() == before


def test_submitting_checks_blanks_then_citations_then_blocking_findings(draft, me):
    draft.clear_field("objective", "wrong_record", by=me)
    restate(VALUATION, total_value="911000.00")
    with refused("required_fields_blank"):
        submit(draft)
    draft.undo(draft.edition, by=me)
    with refused("provenance_broken"):
        submit(draft)
    draft.take_new_values(by=me)
    with refused("findings_unresolved"):
        submit(draft)
    assert not Review.objects.exists()


def test_approval_stores_the_confirmation_with_the_digest(draft, reviewer):
    review = Review.objects.get(pk=approve(draft, reviewer).pk)
    assert (review.status, review.decided_by_name) == ("approved", "Rhea Stone")
    assert "Provenance" in review.confirmation
    assert AuditEvent.objects.get(action="approved").data["digest"] == review.digest
    assert state_of(draft) == "approved"


def test_the_assistant_cannot_submit_approve_reopen_cancel_or_export(draft, adviser, reviewer):
    assistant = Actor(adviser, assistant=True)
    with refused("not_permitted"):
        draft.submit(by=assistant)
    review = submit(draft)
    with refused("not_permitted"):
        review.approve(review.digest, by=Actor(reviewer, assistant=True))
    review.approve(review.digest, by=Actor(reviewer))
    for action in (draft.reopen, draft.cancel, draft.export):
        with refused("not_permitted"):
            action(by=assistant)


def test_only_compliance_approves_and_a_superuser_is_no_exception(draft, colleague):
    colleague.is_superuser = True
    colleague.save()
    review = submit(draft)
    with refused("not_permitted"):
        review.approve(review.digest, by=Actor(colleague))


def test_another_clients_adviser_cannot_submit_reopen_cancel_or_export(draft, colleague):
    for action in (draft.submit, draft.reopen, draft.cancel, draft.export):
        with refused("not_permitted"):
            action(by=Actor(colleague))


def test_a_digest_from_an_earlier_review_approves_nothing(draft, me, reviewer):
    first = submit(draft)
    draft.reopen(by=me)
    second = submit(draft)
    for review, digest in [(first, first.digest), (second, first.digest), (first, second.digest)]:
        with refused("review_out_of_date"):
            review.approve(digest, by=Actor(reviewer))
    assert [review.status for review in draft.reviews.all()] == ["withdrawn", "open"]


def test_a_restatement_during_review_stops_the_approval(draft, reviewer):
    review = submit(draft)
    restate(VALUATION, total_value="911000.00")
    with refused("provenance_broken"):
        review.approve(review.digest, by=Actor(reviewer))


def test_returning_needs_a_comment_and_gives_the_draft_back(draft, reviewer):
    review, by = submit(draft), Actor(reviewer)
    with refused("overwrite_without_reason"):
        review.return_to_adviser(review.digest, " ", by=by)
    review.comment_on(review.digest, "objective", "This is last year’s answer.", by=by)
    review.return_to_adviser(review.digest, by=by)
    assert state_of(draft) == "draft"
    assert Review.objects.get().field_comments == {"objective": "This is last year’s answer."}


@pytest.mark.parametrize(
    "comment", ["a\0b", "\ud800", "x" * 2001], ids=["nul", "surrogate", "long"]
)
def test_a_comment_that_cannot_be_stored_is_refused(draft, reviewer, comment):
    review = submit(draft)
    with refused("value_not_in_allowed_set"):
        review.return_to_adviser(review.digest, comment, by=Actor(reviewer))


def test_reopening_ends_an_approval_and_after_issue_starts_the_next_version(draft, me, reviewer):
    approve(draft, reviewer)
    draft.reopen(by=me)
    assert draft.version == 1
    with refused("approval_required"):
        draft.export(by=me)
    issue(draft, reviewer)
    draft.reopen(by=me)
    assert "This version supersedes version 1." in draft.render_markdown()


def test_only_what_was_never_issued_can_be_cancelled(draft, me, reviewer, customer):
    submit(draft)
    draft.cancel(by=me)
    assert (state_of(draft), draft.reviews.get().status) == ("cancelled", "withdrawn")
    with refused("document_locked"):
        draft.reopen(by=me)
    issued = issue(make_draft(me.user, customer), reviewer).document
    with refused("document_locked"):
        issued.cancel(by=me)
    issued.reopen(by=me)
    with refused("document_locked"):
        issued.cancel(by=me)


def test_each_finding_needs_a_reason_which_holds_for_those_values_only(adviser, reviewer):
    client = make_client(adviser, as_of=days_ago(120))
    draft, by = make_draft(adviser, client), Actor(reviewer)
    review, [old] = submit(draft), draft.findings()
    for accepted in (None, {old.id: " "}, {"all": "Fine"}):
        with refused("findings_unresolved"):
            review.approve(review.digest, by=by, accepted=accepted)
    review.approve(review.digest, by=by, accepted={old.id: "The fund is priced twice a year."})

    draft.reopen(by=Actor(adviser))
    review = submit(draft)
    review.approve(review.digest, by=by)
    assert review.acceptances.get().reason == "The fund is priced twice a year."

    draft.reopen(by=Actor(adviser))
    newer = make_valuation(client.accounts.get(), as_of=days_ago(110))
    draft.use_valuation(newer.source_id, newer.record_id, "newer_record", by=Actor(adviser))
    review = submit(draft)
    with refused("findings_unresolved"):
        review.approve(review.digest, by=by, accepted={old.id: "As before."})
