"""Nobody approves their own work."""

import pytest
from django.contrib.auth.models import Group

from documents.actors import Actor
from documents.jobs.digests import send_digests
from documents.models import Document
from documents.refusals import PageOutOfDate
from documents.rules.independence import eligible_reviewers, hands_in
from sources import keeping
from sources.models import Account
from sources.roles import Role
from tests.conftest import person
from tests.factories import CUSTODIAN, LIBRARY, advise, days_ago, find, make_draft, record, restate
from tests.reviews.factories import approve, issue, refused, submit


@pytest.fixture
def both(reviewer, customer):
    """Someone in Compliance who also advises this client."""
    customer.advisers.add(reviewer)
    return Actor(reviewer)


def assert_not_independent(document, by, because=""):
    review = document.standing_review() or submit(document)
    accepted = {finding.id: "Fine." for finding in document.findings()}
    with refused("reviewer_not_independent"):
        review.approve(review.digest, by=by, accepted=accepted)
    assert because in hands_in(document.contents())[by.user.pk]


def test_whoever_started_it_cannot_approve_even_as_a_superuser(draft, adviser):
    adviser.groups.add(Group.objects.get(name=Role.COMPLIANCE))
    adviser.is_superuser = True
    adviser.save()
    assert_not_independent(draft, Actor(adviser), "started it")


def test_whoever_named_an_account_that_a_heading_prints_cannot_approve(annual, adviser, reviewer):
    account = Account.objects.get(reference="ISA-A")
    owners, wanted = list(account.owners.all()), {"provider": "Sure Thing"}
    keeping.save_account(account, owners, wanted, since=None, owners_since=None, by=reviewer)
    assert "Anna Hale, Sure Thing ISA" in advise(annual, adviser).render_markdown()
    assert_not_independent(annual, Actor(reviewer))


def test_whoever_changed_it_cannot_approve_even_if_the_change_was_undone(draft, both, me):
    draft.choose_option("addressed_to", "client", "adviser_request", by=both)
    draft.clear_field("addressed_to", "adviser_request", by=me)
    assert_not_independent(draft, both)


def test_whoever_submitted_it_cannot_approve(draft, both):
    draft.submit(by=both)
    assert_not_independent(draft, both, "submitted it")


def test_whoever_directed_the_assistant_cannot_approve(draft, both):
    draft.log("assistant_directed", both)
    assert_not_independent(draft, both)


def test_whoever_corrected_a_cited_record_cannot_approve(adviser, customer, reviewer, admin):
    restate("CHG-PF-1", by=reviewer, ongoing_charge="0.4")
    restate("CHG-PF-1", by=admin, advice_fee="0.6")
    assert_not_independent(make_draft(adviser, customer), Actor(reviewer), "CHG-PF-1")


def test_whoever_typed_a_cited_record_cannot_approve(adviser, customer, reviewer):
    account, rates = Account.objects.get(reference="PF-1"), {"ongoing_charge": 1, "advice_fee": 1}
    record(CUSTODIAN, "TYPED", "charge", as_of=days_ago(1), account=account, by=reviewer, **rates)
    assert_not_independent(make_draft(adviser, customer), Actor(reviewer), "typed or corrected")


def test_whoever_changed_only_a_cited_records_date_cannot_approve(adviser, customer, reviewer):
    charges = find("CHG-PF-1")
    charges.as_of = days_ago(9)
    charges.save_version("record_restated", by=reviewer)
    assert_not_independent(make_draft(adviser, customer), Actor(reviewer), "changed CHG-PF-1")


def test_whoever_accepted_a_cited_mismatch_cannot_approve(adviser, customer, reviewer):
    valuation = find(f"VAL-PF-1-{days_ago(10)}")
    valuation.mismatch_reason, valuation.mismatch_accepted_by = "Accrued income", reviewer
    valuation.save_version("record_restated", by=reviewer)
    assert_not_independent(make_draft(adviser, customer), Actor(reviewer), "accepted the mismatch")


def test_a_choice_that_is_still_printed_counts_in_the_next_version(draft, both, me):
    draft.choose_option("addressed_to", "client", "adviser_request", by=both)
    issue(draft, person("second", "Tom Reed", Role.COMPLIANCE))
    draft.reopen(by=me)
    assert_not_independent(draft, both)


def test_writing_the_wording_returning_it_or_being_refused_is_no_hand(adviser, customer, reviewer):
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(1), wording="Mine.", by=reviewer)
    draft, by = make_draft(adviser, customer), Actor(reviewer)
    with refused("not_permitted"):
        draft.clear_field("objective", "wrong_record", by=by)
    review = submit(draft)
    review.claim(by=by)
    review.comment_on(review.digest, "objective", "Is this current?", by=by)
    review.return_to_adviser(review.digest, by=by)
    assert approve(draft, reviewer).status == "approved"


def test_a_claim_is_taken_over_only_knowingly(draft, reviewer):
    review, second = submit(draft), Actor(person("second", "Tom Reed", Role.COMPLIANCE))
    review.claim(by=Actor(reviewer))
    with pytest.raises(PageOutOfDate, match="Rhea Stone has claimed"):
        review.claim(by=second)
    review.claim(by=second, take_over_from=reviewer.pk)
    assert draft.reviews.get().claimed_by == second.user


def test_the_digest_goes_to_those_who_can_act_and_names_no_client(
    draft, both, me, admin, mailoutbox, settings
):
    settings.CITEBOUND_MAIL, settings.CITEBOUND_DIGEST_HOUR = True, 0
    second = person("second", "Tom Reed", Role.COMPLIANCE)
    draft.choose_option("addressed_to", "client", "adviser_request", by=both)
    submit(draft)
    send_digests()
    [mail] = mailoutbox
    assert mail.to == [second.email]
    assert "Waiting for review: 1" in mail.body
    assert "Prosser" not in mail.subject + mail.body


def test_whoever_edited_a_person_that_it_names_cannot_approve(annual, adviser, reviewer):
    keeping.save_client(annual.client.members.get(reference="CL-A"), {}, None, by=reviewer)
    assert_not_independent(advise(annual, adviser), Actor(reviewer))


def test_whoever_started_it_cannot_approve_a_later_version_that_is_anothers_work(
    customer, both, me
):
    document = Document.objects.start("suitability-record", customer, by=both)
    document.fill_from_sources(by=me)
    issue(document, person("second", "Tom Reed", Role.COMPLIANCE))
    document.reopen(by=me)
    document.submit(by=me)
    assert_not_independent(document, both)


@pytest.mark.parametrize("replaced", [False, True])
def test_an_earlier_versions_choice_counts_only_while_it_is_printed(draft, both, me, replaced):
    draft.choose_option("addressed_to", "client", "adviser_request", by=both)
    issue(draft, person("second", "Tom Reed", Role.COMPLIANCE))
    draft.reopen(by=me)
    if replaced:
        draft.choose_option("addressed_to", "adviser", "adviser_request", by=me)
    assert (both.user in eligible_reviewers(draft.contents())) == replaced


def test_the_author_of_wording_that_it_cites_can_approve(adviser, customer, reviewer):
    record(LIBRARY, "DISC-RISK-001", "wording", as_of=days_ago(1), wording="Mine.", by=reviewer)
    assert reviewer in eligible_reviewers(make_draft(adviser, customer).contents())
