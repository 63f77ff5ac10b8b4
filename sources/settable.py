"""The settings that can be changed on a page: what each means, its bounds, and whose it is."""

import os
from dataclasses import dataclass
from typing import TypeAlias

from django.conf import settings
from django.core.exceptions import ValidationError

from sources.roles import Role

Value: TypeAlias = bool | int | float

TWO_FACTOR = "CITEBOUND_REQUIRE_TWO_FACTOR"
LEAST_CHARGE, MOST_CHARGE = "CITEBOUND_CHARGE_MIN_PERCENT", "CITEBOUND_CHARGE_MAX_PERCENT"
DECIMALS = 3


@dataclass(frozen=True)
class Settable:
    name: str  # That of its variable, and of Django's setting.
    label: str
    hint: str
    kind: type[Value] = bool
    unit: str = ""
    bounds: tuple[float, float] = (0, 1)
    role: Role = Role.COMPLIANCE

    @property
    def is_switch(self) -> bool:
        return self.kind is bool

    @property
    def is_fixed(self) -> bool:
        return bool(os.environ.get(self.name))

    @property
    def default(self) -> Value:
        """What holds while nothing is stored, which for a fixed one is the environment's value."""
        value: Value = getattr(settings, self.name)
        return value

    def in_words(self, value: Value) -> str:
        if self.is_switch:
            return "on" if value else "off"
        unit = self.unit.removesuffix("s") if value == 1 else self.unit
        return f"{value:,g}{'' if unit == '%' else ' '}{unit}"

    @property
    def wanted(self) -> str:
        """What to say of any value that will not do."""
        if self.is_switch:
            return "Choose on or off."
        between = f"from {self.bounds[0]:,g} to {self.bounds[1]:,g}"
        if self.kind is int:
            return f"Give a whole number {between}."
        return f"Give a number {between}, with at most {DECIMALS} decimal places."

    def clean(self, value: object) -> Value:
        """In the type that the environment would give, since a finding's id tells 10 from 10.0."""
        if not (
            isinstance(value, int | float)
            and isinstance(value, bool) == self.is_switch
            and self.bounds[0] <= value <= self.bounds[1]
            and value == round(value, DECIMALS if self.kind is float else 0)
        ):
            raise ValidationError(self.wanted)
        return self.kind(abs(value))  # Not -0.0.


GROUPS = {
    "Signing in": [
        Settable(
            TWO_FACTOR,
            "Require two-factor sign-in",
            "Anyone who has no authenticator app must set one up before they can open another "
            "page, and nobody can remove theirs.",
            role=Role.ADMIN,
        ),
    ],
    "Reviews": [
        Settable(
            "CITEBOUND_REQUIRE_FILE_CHECK",
            "Require the file check",
            "A reviewer must answer the file check and grade the file before approving, and give "
            "a grade and a reason for a return.",
        ),
        Settable(
            "CITEBOUND_DUE_SOON_DAYS",
            "Notice of a client’s review",
            "A client’s review counts as due soon this many days ahead.",
            int, "days", (1, 365),
        ),
    ],
    "Findings about dates": [
        Settable(
            "CITEBOUND_VALUATION_MAX_DAYS",
            "Oldest valuation",
            "A valuation is doubted if it is older than this on the document’s as-at date.",
            int, "days", (1, 730),
        ),
        Settable(
            "CITEBOUND_RISK_PROFILE_MAX_DAYS",
            "Oldest risk profile",
            "A risk profile is doubted if it is older than this.",
            int, "days", (1, 1825),
        ),
        Settable(
            "CITEBOUND_PERIOD_MAX_DAYS",
            "Oldest period",
            "Costs, or money in and out, are doubted if their period ended longer ago than this.",
            int, "days", (1, 1095),
        ),
        Settable(
            "CITEBOUND_DATE_TOLERANCE_DAYS",
            "Leeway on dates",
            "This is added to each limit on age, and two dates may differ by this much.",
            int, "days", (0, 90),
        ),
    ],
    "Findings about figures": [
        Settable(
            "CITEBOUND_VALUE_MOVE_MAX_PERCENT",
            "Largest move in value",
            "An account is doubted if it has moved by more than this since the last issued "
            "document. An import asks about such a move too.",
            float, "%", (0, 100),
        ),
        Settable(
            LEAST_CHARGE,
            "Lowest usual charge",
            "A yearly charge below this is doubted, unless it is nil.",
            float, "%", (0, 20),
        ),
        Settable(
            MOST_CHARGE,
            "Highest usual charge",
            "A yearly charge above this is doubted, in a document, a file or a form.",
            float, "%", (0.1, 20),
        ),
    ],
    "Findings about the advice": [
        Settable(
            "CITEBOUND_ADVICE_FINDINGS_EVERYWHERE",
            "Check the advice in every kind of document",
            "These findings always run on an advice report. This runs them on other documents "
            "too, but not on a version that is already submitted.",
        ),
        Settable(
            "CITEBOUND_COST_RISE_MAX_POINTS",
            "Largest rise in charges",
            "A recommendation is doubted if it raises yearly charges by more than this.",
            float, "percentage points", (0, 5),
        ),
        Settable(
            "CITEBOUND_INCOME_MAX_PERCENT",
            "Highest income",
            "An income is doubted if it takes more than this share of the plan in a year.",
            float, "%", (0, 100),
        ),
        Settable(
            "CITEBOUND_TAX_FREE_CASH_MAX_PERCENT",
            "Most tax-free cash",
            "Tax-free cash is doubted if it is more than this share of the plan.",
            float, "%", (0, 100),
        ),
        Settable(
            "CITEBOUND_PENSION_MIN_AGE",
            "Lowest age for a pension",
            "Taking money from a pension is doubted before this age.",
            int, "years", (50, 75),
        ),
        Settable(
            "CITEBOUND_ILLUSTRATION_MARGIN_PERCENT",
            "Margin on a provider’s figure",
            "An illustration, a cash-flow result or a transfer value is doubted if it is further "
            "than this from our figure.",
            float, "%", (0, 10),
        ),
        Settable(
            "CITEBOUND_QUOTE_MAX_DAYS",
            "Oldest illustration",
            "An illustration, or a plan’s terms, is doubted if it is older than this.",
            int, "days", (1, 730),
        ),
        Settable(
            "CITEBOUND_REASON_MIN_WORDS",
            "Shortest reason",
            "A reason or a drawback is doubted if it is shorter than this.",
            int, "words", (0, 200),
        ),
        Settable(
            "CITEBOUND_REASON_ALIKE_PERCENT",
            "Likeness to another client’s reason",
            "A reason is doubted if this share of its phrases was written for another client.",
            int, "%", (10, 100),
        ),
    ],
}  # fmt: skip
SETTABLE = {each.name: each for group in GROUPS.values() for each in group}
