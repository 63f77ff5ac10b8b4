"""Compliance's reports, as a page and as a workbook, and the documents behind each figure."""

from collections.abc import Iterator, Sequence

from django.contrib.auth import get_user_model
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from documents.forms.overseeing import BehindRequest
from documents.models import Mark
from documents.models.register import OPEN
from documents.models.tallies import Measure
from documents.output.spreadsheets import Sheet
from documents.oversight.charts import Columns
from documents.oversight.reports import KEYS, Report, Row, having, label_of
from documents.views.downloads import workbook
from documents.views.overseeing.filters import as_options, names_of, period_asked_for
from sources.paging import page_of
from sources.roles import Role, SignedInRequest, User, holders_of, role_required

ADVISERS_A_PAGE = 10
WHOLES = {Measure.OWED: "Due", Measure.FIRST: "First decisions"}
# What each bar counts, and how to read it.
BARS = {
    Measure.REASON: ("Returns", "A return may give several reasons."),
    Measure.GRADE: ("Decisions", "Each review that was approved or returned counts once."),
    Measure.TIME: ("Decisions", "From submitting to the decision, weekends included."),
    Measure.FINDING: ("Approvals", "The approvals in which a finding of each kind was accepted."),
    Measure.ORIGIN: ("Values", "Each field of each approved letter. A table is one value."),
}


def everyone_counted() -> QuerySet[User]:
    """Today's advisers, and leavers who have figures."""
    has_figures = Exists(Mark.objects.filter(adviser=OuterRef("pk")))
    return get_user_model().objects.filter(Q(pk__in=holders_of(Role.ADVISER)) | has_figures)


@role_required(Role.COMPLIANCE)
def reports(request: SignedInRequest) -> HttpResponse:
    if not (period := period_asked_for(request)):
        return redirect("documents:reports")
    report, people = Report(period), names_of(everyone_counted())
    page = Paginator(people, ADVISERS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "period": period,
        "report": report,
        "advisers": as_options(people, period.adviser),
        "whose": dict(people).get(period.adviser or 0),
        "monthly": [
            {
                "measure": measure,
                "whole": whole,
                "rows": (rows := report.by_month(measure)),
                "total": report.whole(measure),
                "chart": Columns(rows, KEYS[measure]),
            }
            for measure, whole in WHOLES.items()
        ],
        "bars": [
            (measure, unit, hint, bars, max((each.figure.value for each in bars), default=1))
            for measure, (unit, hint) in BARS.items()
            for bars in [report.bars(measure)]
        ],
        "page": None if period.adviser else page,
        "by_adviser": [] if period.adviser else report.by_adviser(list(page)),
        "owed_keys": KEYS[Measure.OWED].values(),
    }
    return render(request, "oversight/reports.html", context)


@role_required(Role.COMPLIANCE)
def behind(request: SignedInRequest) -> HttpResponse:
    asked = BehindRequest.read(request.GET)
    if not (period := period_asked_for(request)):
        return redirect("documents:reports")
    measure, key = asked["measure"] or Measure.OWED, asked["key"]
    marks = period.marks.filter(having(measure, key)).select_related(
        "client", "adviser", "review__document__blueprint"
    )
    page = page_of(
        request, marks.defer("review__frozen"), {"day": "-day", "client": "client__name"}
    )
    today = timezone.localdate()

    def outcome(mark: Mark) -> str:
        by_date = "missed" if mark.day < today else "to_come"
        return label_of(measure, by_date if mark.key == OPEN else mark.key)

    context = {
        "period": period,
        "measure": Measure(measure),
        "label": key and label_of(measure, key),
        "whose": get_user_model().objects.filter(pk=period.adviser or 0).first(),
        "page": page,
        "rows": [(each, outcome(each)) for each in page],
    }
    return render(request, "oversight/behind.html", context)


@role_required(Role.COMPLIANCE)
def reports_spreadsheet(request: SignedInRequest) -> HttpResponse:
    if not (period := period_asked_for(request)):
        return redirect("documents:reports")
    return workbook(request, "reports", dict(sheets(Report(period))))


def sheets(report: Report) -> Iterator[tuple[str, Sheet]]:
    def cells(row: Row) -> Sequence[object]:
        return [row.total.value, *(each.value for each in row.parts)]

    period, people = report.period, names_of(everyone_counted())
    whose, hours = dict(people).get(period.adviser or 0, "Every adviser"), report.mean_hours
    about = [[period.since, period.until, whose, hours and round(hours, 1), report.typed_share]]
    head = ["From", "To", "Adviser", "Mean hours to decision", "Per cent of values typed"]
    yield "Period", Sheet(head, about)
    heads = {measure: [whole, *KEYS[measure].values()] for measure, whole in WHOLES.items()}
    for measure, head in heads.items():
        rows = [*report.by_month(measure), report.whole(measure)]
        yield measure.label, Sheet(["Month", *head], [[r.label, *cells(r)] for r in rows])
    for measure, (unit, _) in BARS.items():
        bars = [[each.label, each.figure.value, each.share] for each in report.bars(measure)]
        name = "Typed and cited" if measure == Measure.ORIGIN else measure.label
        yield name, Sheet([measure.label, unit, "Per cent"], bars)
    if not period.adviser:
        each = [[a.label, *cells(a), *cells(b)] for a, b in report.by_adviser(people)]
        yield "Advisers", Sheet(["Adviser", *heads[Measure.OWED], *heads[Measure.FIRST]], each)
