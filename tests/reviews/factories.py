"""Documents in each state, brought there through the real rules."""

from contextlib import contextmanager

import pytest

from documents.actors import Actor
from documents.refusals import Refused
from tests.factories import advise


@contextmanager
def refused(code):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def submit(document):
    return document.submit(by=Actor(document.adviser))


def approve(document, reviewer):
    """Submit it, and approve it with every finding accepted. Gives the review."""
    review = submit(document)
    accepted = {finding.id: "Checked against the source." for finding in document.findings()}
    review.approve(review.digest, by=Actor(reviewer), accepted=accepted)
    return review


def issue(document, reviewer):
    """Approve it, and let a client copy leave. It is the Markdown, which is quick to make."""
    review = approve(document, reviewer)
    document.export("client", "md", by=Actor(document.adviser))
    return review


def advise_and_issue(document, reviewer):
    return issue(advise(document, document.adviser), reviewer)
