"""What follows "Dear". A name that is not plainly a first name and a surname is kept whole."""

import re

from django.utils.text import get_text_list

TITLE = re.compile(
    r"(mrs?|ms|miss|mx|dr|doctor|prof|professor|rev|revd|reverend|father|fr|rabbi|imam|canon"
    r"|lord|lady|judge|major|captain|capt|colonel|col|general|commander)\.?",
    re.IGNORECASE,
)
NOT_A_PERSON = re.compile(
    r"\b(the|family|household|trust|trustees|estate|executors|ltd|limited|llp|plc|company|sir|dame"
    r"|fund|scheme|partnership|charity|co|sons|holdings|group|partners|services|inc)\b|[\d,(]",
    re.IGNORECASE,
)


def greeting(names: list[str]) -> str:
    return get_text_list([short for name in names for short in shortened(name)], "and")


def shortened(name: str) -> list[str]:
    """For "David and Susan Whitfield", both first names. A title takes the surname."""
    name = " ".join(name.split())
    people = [each.split() for each in re.split(r" (?:and|&) ", name)]
    if NOT_A_PERSON.search(name) or len(people[-1]) < 2:
        return [name]
    titled = [bool(TITLE.fullmatch(words[0])) for words in people]
    if any(titled):
        is_plain = all(titled) and all(len(words) == 3 for words in people)
        return [f"{words[0]} {words[-1]}" for words in people] if is_plain else [name]
    firsts = [words[0] for words in people]
    are_names = all(each.istitle() and len(each) > 1 and "." not in each for each in firsts)
    return firsts if are_names else [name]
