"""What a reviewer's buttons send. The review and the flag judge it."""

from django import forms

from sources.request_forms import IdField, IdsField, RequestForm, VerbatimField


class QueueFilter(RequestForm):
    view = forms.CharField()
    kind = forms.CharField()


class ReviewRequest(RequestForm):
    digest = VerbatimField()  # Of the review that was on the reviewer's screen.


class ClaimRequest(RequestForm):
    take_over_from = IdField()


class AcceptRequest(RequestForm):
    finding = VerbatimField()
    stock_reason = VerbatimField()
    reason = VerbatimField()


class CommentRequest(RequestForm):
    field = VerbatimField()
    comment = VerbatimField()


class FlagRequest(RequestForm):
    outcome = VerbatimField()
    reason = VerbatimField()


class AffectedRequest(RequestForm):
    record = IdsField()
    valuation = IdsField()
    batch = IdsField()  # Imports, under the name that released addresses use.
    newer = forms.BooleanField()  # The record is to be succeeded, and was not wrong.
