"""The ways in which a clipping can be in the paper, and still not be what it is taken for."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sources.cells import is_something, plain_words
from sources.details.circles import Circle
from sources.doubts import Doubt, doubts_about
from sources.kinds import Kind
from sources.models import Account, Clipping, Setting
from sources.models.details import Party
from sources.papers.spots import DENIAL, target_of
from sources.papers.targets import targets_in
from sources.vocabulary import label_of, meaning_of, phrase_for

OFTEN = r"(?:(?:month|mth|quarter|week|fortnight)(?:ly|s)?|half[- ]year(?:ly)?|daily|pcm|p[./]?m)"
EVERY = r"\s*(?:(?:a|per|each|every|/)\s*)?"
OFTENER = re.compile(rf"\b{OFTEN}\b", re.IGNORECASE)
SO_OFTEN = re.compile(rf"{EVERY}{OFTEN}\b", re.IGNORECASE)
A_YEAR = re.compile(rf"{EVERY}(?:year(?:ly)?|annually|annum|p[./]?a)\b", re.IGNORECASE)
REBATE = re.compile(r"\b(?:rebate|discount|credit|refund)", re.IGNORECASE)
# What a sentence must deny, to be read as saying that there is none. The rest are charges.
DENIED = {"guarantees": r"guarantee(?!s? (?:that|of)\b)", "protected_cash": "protect|tax.free"}
A_CHARGE = "charge|fee|penalt|cost|deduction"
SENTENCE = re.compile(r".+?(?:[.!?](?=\s)|$)", re.DOTALL)
CONDITION = re.compile(r"\b(?:unless|except|only if|provided|as long as)\b", re.IGNORECASE)


def doubts_about_clipping(clipping: Clipping) -> list[Doubt]:
    paper, target = clipping.paper, target_of(clipping)
    if target.key not in targets_in(Circle(paper.client)):
        text = f"This paper is about {paper.client}, and {target.owner} is not theirs."
        return [Doubt(clipping.meaning, text, possible=False)]
    texts = (*someone_elses(clipping), *lost_words(clipping))
    return [
        *doubts_about([clipping.cell], Setting.objects.in_force()),
        *misreadings(clipping),
        *(Doubt(clipping.meaning, text) for text in texts),
    ]


def misreadings(clipping: Clipping) -> list[Doubt]:
    """The reviewer is told of these too, so they quote nothing from the paper."""
    return [*wrong_period(clipping), *(Doubt(clipping.meaning, each) for each in misread(clipping))]


def wrong_period(clipping: Clipping) -> Iterator[Doubt]:
    meaning, passage, figure = clipping.meaning, clipping.passage, clipping.figure
    if not (passage and figure and meaning_of(meaning).yearly):
        return
    end, heading = figure.end, figure.heading
    if SO_OFTEN.match(passage.text, end):
        yield Doubt(
            meaning,
            f"The paper does not give this for a year, and {label_of(meaning)} is for a year. "
            "Work it out, and enter it in the form on the client’s page.",
            possible=False,
        )
    elif OFTENER.search(f"{passage.text} {heading}") and not A_YEAR.match(passage.text, end):
        yield Doubt(meaning, f"{label_of(meaning)} is for a year, and this may not be.")


def misread(clipping: Clipping) -> Iterator[str]:
    """The letter says "you lose this benefit" of any guarantee that is not plainly none."""
    passage, said, phrase = clipping.passage, clipping.value, phrase_for(clipping.meaning)
    text = passage.text if passage else ""
    if figure := clipping.figure:
        cell = clipping.cell
        if not figure.unit and cell.type in ("money", "percent", "years"):
            yield f"The paper prints no unit, and this is read as {cell.display}."
        if figure.value != said and (figure.unit == "%" or REBATE.search(text)):
            yield f"The paper prints a minus, and this is read as a charge of {cell.display}."
    elif clipping.how == Clipping.How.NONE and passage:
        figures = passage.figures.values()
        if any(each.unit not in ("", "date", "years") and Decimal(each.value) for each in figures):
            yield f"The passage gives a figure, and {phrase} is read as none."
        elif CONDITION.search(text):
            yield f"The passage has a condition, and {phrase} is read as none."
        elif not plainly_denies(text, clipping.meaning):
            yield f"The passage does not plainly say so, and {phrase} is read as none."
    elif meaning_of(clipping.meaning).none and DENIAL.search(said) and is_something(said):
        yield f"These words may say that there is none, yet they will print as {phrase}."


def plainly_denies(text: str, meaning: str) -> bool:
    """A guarantee that "will not apply if you transfer" is denied, and yet there is one."""
    thing, few_words = f"(?:{DENIED.get(meaning, A_CHARGE)})", r"(?:[\w’'-]+ ){0,3}"
    ways = (
        rf"\b(?:no(?! longer)|without|free of|(?:do|does) not) {few_words}{thing}",
        rf"{thing}[^.|:]*(?:[|:]| is| are) ?(?:none|nil|no|n/a|not applicable)\W*$",
    )
    return any(re.search(each, text, re.IGNORECASE) for each in ways)


def someone_elses(clipping: Clipping) -> Iterator[str]:
    paper, owner = clipping.paper, target_of(clipping).owner
    if is_anothers_words(clipping):
        yield f"The letter gives this as what {owner} said, and the speaker is {clipping.speaker}."
    if clipping.speaker or paper.mentions(names_of(owner)[:1]):
        return
    circle = Circle(paper.client.household or paper.client)
    alike = circle.accounts if isinstance(owner, Account) else circle.people
    others: list[Party] = [each for each in alike.values() if each != owner]
    # A reference settles it. A provider's name does only if the paper lacks the owner's.
    depth = 1 if paper.mentions(names_of(owner)) else 2
    if any(paper.mentions(names_of(each)[:depth]) for each in others):
        whose = "another of their accounts" if isinstance(owner, Account) else "someone else"
        yield f"This paper names {whose}, and not {owner}."


def names_of(party: Party) -> list[str]:
    if isinstance(party, Account):
        return [party.reference, party.provider]
    return [] if party.is_household else [party.name]


def is_anothers_words(clipping: Clipping) -> bool:
    """Whether an answer is quoted from a speaker who does not have that person's first name."""
    if not (clipping.kind == Kind.RESPONSE and clipping.speaker and clipping.client):
        return False
    titles = ("mr", "mrs", "ms", "miss", "mx", "dr")
    names = [each for each in plain_words(clipping.client.name).split() if each not in titles]
    return bool(names) and names[0] not in plain_words(clipping.speaker).split()


def lost_words(clipping: Clipping) -> Iterator[str]:
    if words := qualifiers_cut(clipping):
        yield f"Shortening it leaves out “{'”, “'.join(words)}”, which may change its meaning."


def qualifiers_cut(clipping: Clipping) -> list[str]:
    """The words such as "not" that are cut from a sentence of which some is kept."""
    if not (clipping.passage and clipping.is_shortened):
        return []
    text, kept = clipping.passage.text, clipping.spans

    def is_kept(match: re.Match[str]) -> bool:
        return any(start < match.end() and match.start() < end for start, end in kept)

    found = (
        match
        for sentence in filter(is_kept, SENTENCE.finditer(text))
        for pattern in (DENIAL, CONDITION)
        for match in pattern.finditer(text, *sentence.span())
    )
    return list(dict.fromkeys(each[0].lower() for each in found if not is_kept(each)))
