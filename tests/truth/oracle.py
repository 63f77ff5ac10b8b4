"""Whether an annual review is true. It reads only Markdown, and imports none of the product."""

import re
from decimal import Decimal

MONEY = r"-?£[\d,]+\.\d\d"


class Untrue(AssertionError):
    pass


def require(holds, what):
    if not holds:
        raise Untrue(what)


def figure(cell):
    return Decimal(re.sub(r"[^-\d.]", "", cell))


def sections(letter):
    parts = re.split(r"(?m)^## (.*)$", letter)
    return {"": parts[0], **dict(zip(parts[1::2], parts[2::2], strict=True))}


def tables(text):
    for lines in re.findall(r"(?m)(?:^\|.*\n)+", text):
        head, _, *rows = (
            [c.strip(" *") for c in line.split("|")[1:-1]] for line in lines.splitlines()
        )
        require(rows, f"The table of {head[0]} has no rows.")
        yield head, rows


def total_in(text):
    return [
        figure(re.findall(MONEY, " ".join(rows[-1]))[0])
        for _, rows in tables(text)
        if rows[-1][0] == "Total"
    ]


def each_total_equals_its_rows(letter):
    for head, (*rows, total) in tables(letter):
        for column, cell in enumerate(total if total[0] == "Total" else []):
            if re.fullmatch(MONEY, cell) or cell.endswith("%"):
                added = sum(figure(row[column]) for row in rows)
                noted = cell.endswith("%") and f"add up to {added}%" in letter
                require(added == figure(cell) or noted, f"{head[column]}: {added} is not {cell}.")
    require("-£0.00" not in letter, "It prints minus nothing.")


def what_is_printed_twice_agrees(letter):
    parts = sections(letter)
    [(_, (*accounts, _))] = tables(parts["Summary"])
    worth = figure(re.search(rf"worth \*\*({MONEY})", letter)[1])
    wholes = {worth, *total_in(parts["Summary"]), *total_in(parts["How your money is invested"])}
    require(len(wholes) == 1, f"The whole is given as {wholes}.")
    costs = Decimal(0)
    for name, _, _, value in accounts:
        (_, rows), *_ = tables(parts[name])
        values = {figure(value), figure(rows[0][1]), *total_in(parts[name])}
        require(len(values) == 1, f"{name} is given as {values}.")
        costs += sum(figure(v) for k, v in rows if k.startswith("Costs") and "£" in v)
    if paid := re.search(rf"you paid ({MONEY})", letter):
        require(figure(paid[1]) == costs, f"The costs are {paid[1]}, and also {costs}.")
    for stated, added, gap in re.findall(
        rf"is ({MONEY})\. Its .* to ({MONEY}), a .* of ({MONEY})", letter
    ):
        shown = {abs(figure(each)) for each in re.findall(rf"difference \| ({MONEY})", letter)}
        require(abs(figure(stated) - figure(added)) == figure(gap), "A difference is miscounted.")
        require(figure(gap) in shown, f"No table has the difference of {gap}.")


def it_is_to_the_right_people(letter, name, address, people, accounts):
    """`people` and `accounts` are the names and the references that are the client's today."""
    block = "  \n".join([name, *address.splitlines()])
    told = re.findall(r"(?m)^## (.*): what you told us$", letter)
    greeting = " and ".join(each.split()[0] for each in told)
    require(f"{block}\n\nDear {greeting}," in letter, f"It is not addressed to {block}.")
    named = set(told)
    absent = set(re.findall(r"does not cover ([^(,]*), because", letter))
    require(named | absent == set(people), f"It names {named | absent}, and not {people}.")
    printed = set(re.findall(r"\(([A-Z]+(?:-[A-Z0-9])?)\)", letter))
    require(printed <= set(accounts), f"It names {printed - set(accounts)}.")
    for each in absent:
        require(f"## {each}, " not in letter, f"It both covers {each} and does not.")


def judge(letter, **client):
    each_total_equals_its_rows(letter)
    what_is_printed_twice_agrees(letter)
    it_is_to_the_right_people(letter, **client)
