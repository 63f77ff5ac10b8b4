"""Figures as people write them in a sentence."""

import re

CODE = "GBP|USD|EUR"
CURRENCY = rf"[£$€¥]|\b(?:{CODE})"
PER_CENT = r"per\s?cent"
THOUSANDS = r"(?:,\d{3})"
SMALL = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|"
    "seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|half|quarter"
)
LARGE = rf"hundred|thousand|million|billion|grand|{PER_CENT}|pounds?|pence|dollars?|euros?"
FLAGS = re.VERBOSE | re.IGNORECASE

# Every number, taken apart so that it can be compared with another.
ANY_FIGURE = re.compile(
    rf"""
    (?P<minus>(?<!\w)[-−])?
    (?:(?P<currency>{CURRENCY})\s?)?
    (?P<digits>\d+{THOUSANDS}*(?:\.\d+)?)
    (?P<scale>\s?(?:k|m|bn|thousand|million|billion)\b)?
    (?P<unit>\s?(?:%|{PER_CENT}\b|pounds\b))?
    | (?P<words>\b(?:(?:{SMALL}|a)[\s-]+)+(?:{LARGE})\b
        (?:[\s-]+(?:and[\s-]+)?(?:{SMALL}|{LARGE})\b)*)
    """,
    FLAGS,
)
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"""
    \b(?:{DAY}\s(?:of\s)?(?:{MONTH})\b(?:,?\s\d{{4}})?
    | (?:{MONTH})\s(?:{DAY},?\s)?\d{{4}} | (?:{MONTH})\s{DAY}
    | \d{{1,4}}[/.-]\d{{1,2}}[/.-]\d{{2,4}} | 20\d\d[/–-](?:20)?\d\d)\b
    """,
    FLAGS,
)
# Amounts and rates, but no age, year or count of children. A finding quotes each match and its id
# hashes the quotation, so matching more or less would void a reviewer's acceptance.
AMOUNT_OR_RATE = re.compile(
    rf"""
    (?:{CURRENCY})\s?\d(?:[\d,.]*\d)?(?:[km]\b)?
    | \d(?:[\d,.]*\d)?\s?(?:%|(?:k|m|p|bps|{CODE})\b)
    | \b\d{{1,3}}{THOUSANDS}+(?:\.\d+)? | \b\d+\.\d+ | \b(?!(?:19|20)\d\d\b)\d{{4,}}
    | \b\w+[\s-](?:{PER_CENT}|hundred|thousand|million|pounds|dollars|euros|basis\spoints)\b
    """,
    FLAGS,
)
