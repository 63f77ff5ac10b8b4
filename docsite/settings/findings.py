"""Findings: the checks that run on every document, and their thresholds."""

from docsite.settings.environment import env

# Each takes a document's Contents and yields Doubts. A firm adds its own by dotted path.
CITEBOUND_FINDINGS: list[str] = [
    "documents.findings.sums.positions_do_not_add_up",
    "documents.findings.sums.costs_do_not_add_up",
    "documents.findings.sums.costs_may_overlap",
    "documents.findings.sums.weights_do_not_add_up",
    "documents.findings.sums.sum_out_of_date",
    "documents.findings.accounts.subject_missing",
    "documents.findings.accounts.subject_not_covered",
    "documents.findings.accounts.account_counted_twice",
    "documents.findings.accounts.accounts_mixed",
    "documents.findings.accounts.held_by_another",
    "documents.findings.accounts.valuations_mixed",
    "documents.findings.accounts.currency_differs",
    "documents.findings.accounts.currencies_mixed",
    "documents.findings.people.details_changed",
    "documents.findings.people.household_out_of_step",
    "documents.findings.dates.wording_succeeded",
    "documents.findings.dates.newer_record",
    "documents.findings.dates.valuation_old",
    "documents.findings.dates.risk_profile_old",
    "documents.findings.dates.period_old",
    "documents.findings.dates.period_repeated",
    "documents.findings.dates.periods_differ",
    "documents.findings.dates.dated_after_as_at",
    "documents.findings.dates.dated_in_future",
    "documents.findings.dates.next_review_passed",
    "documents.findings.dates.valuation_dates_differ",
    "documents.findings.figures.value_moved",
    "documents.findings.figures.charge_implausible",
    "documents.findings.figures.unusual_cell",
    "documents.findings.figures.holdings_unclassified",
    "documents.findings.figures.typed_figure",
    "documents.findings.figures.not_available",
    "documents.findings.figures.none_held_disputed",
    "documents.findings.figures.part_of_a_class",
    "documents.findings.figures.figure_in_statement",
    "documents.findings.words.wording_cannot_print",
    "documents.findings.words.reference_mistyped",
    "documents.findings.words.withdrawal_costed",
    "documents.output.fonts.characters_unprintable",
    "agent.findings.repeats_the_chat",
    *env.list("CITEBOUND_EXTRA_FINDINGS", default=[]),
]

CITEBOUND_DATE_TOLERANCE_DAYS = env.int("CITEBOUND_DATE_TOLERANCE_DAYS", 7)
CITEBOUND_VALUATION_MAX_DAYS = env.int("CITEBOUND_VALUATION_MAX_DAYS", 90)
CITEBOUND_RISK_PROFILE_MAX_DAYS = env.int("CITEBOUND_RISK_PROFILE_MAX_DAYS", 365)
CITEBOUND_PERIOD_MAX_DAYS = env.int("CITEBOUND_PERIOD_MAX_DAYS", 365)
CITEBOUND_VALUE_MOVE_MAX_PERCENT = env.float("CITEBOUND_VALUE_MOVE_MAX_PERCENT", 20)
CITEBOUND_CHARGE_MAX_PERCENT = env.float("CITEBOUND_CHARGE_MAX_PERCENT", 5)
CITEBOUND_CHARGE_MIN_PERCENT = env.float("CITEBOUND_CHARGE_MIN_PERCENT", 0.02)
