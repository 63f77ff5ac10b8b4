"""What a chain is about, in words, with a page about it that Compliance can open."""

from collections.abc import Callable
from typing import NamedTuple

from django.urls import reverse
from django.utils.text import get_text_list

from documents.evidence.log.mentions import Mentions, id_of, split
from documents.evidence.log.phrases import spaced
from sources.models import Account


class Topic(NamedTuple):
    name: str
    kind: str = ""  # Such as "Annual review" or "Import".
    whose: str = ""  # The client, or the account and its owners.
    url: str = ""

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.name, self.kind, self.whose]))


FIXED = {
    "assistant": "The assistant",
    "blueprints": "The firm’s blueprints",
    "deliveries": "Deliveries",
    "installation": "This installation",
    "letterhead": "The letterhead",
    "register": "The review register",
    "seal": "The seal on PDFs",
    "settings": "The settings",
    "spreadsheets": "Spreadsheets",
}
# What a row that has gone is called, before its number.
NOUNS = {"user": "Person", "token": "API token", "proposal": "Wording proposal"}


def owners_of(account: Account) -> str:
    return get_text_list(sorted(each.with_reference for each in account.owners.all()), "and")


def document(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.documents.get(chain)):
        return None
    return Topic(
        row.reference, row.blueprint.title, row.client.with_reference, row.get_absolute_url()
    )


def record(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.records.get(id_of(chain))):
        return None
    whose = row.client.with_reference if row.client else "The firm"
    if held := rows.accounts.get(row.account_id or 0):
        whose = ", ".join(filter(None, [whose if row.client else owners_of(held), str(held)]))
    return Topic(row.record_id, row.get_kind_display(), whose, row.get_absolute_url())


def client(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.clients.get(id_of(chain))):
        return None
    kind = "Household" if row.is_household else "Client"
    return Topic(row.with_reference, kind, url=row.get_absolute_url())


def account(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.accounts.get(id_of(chain))):
        return None
    # An account has no page of its own, and is listed on each owner's.
    url = next((owner.get_absolute_url() for owner in row.owners.all()), "")
    return Topic(str(row), "Account", owners_of(row), url)


def import_(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.imports.get(id_of(chain))):
        return None
    # An import's own page is for admins.
    url = reverse("sources:records", query={"import": row.pk})
    return Topic(row.file_name, f"Import {row.pk}", url=url)


def paper(chain: str, rows: Mentions) -> Topic | None:
    row = rows.papers.get(id_of(chain))
    return (
        Topic(str(row), "Paper", row.client.with_reference, row.get_absolute_url()) if row else None
    )


def file(chain: str, rows: Mentions) -> Topic | None:
    if filed := rows.papers_by_file.get(id_of(chain)):
        return Topic(str(filed), "File", filed.client.with_reference, filed.get_absolute_url())
    row = rows.files.get(id_of(chain))
    return Topic(row.name, "File") if row else None


def person(chain: str, rows: Mentions) -> Topic | None:
    row = rows.people.get(id_of(chain))
    return Topic(str(row), "Colleague") if row else None


def blueprint(chain: str, rows: Mentions) -> Topic | None:
    name = split(chain)[1]
    if shelved := rows.shelf.in_force.get(name):
        url = reverse("documents:blueprint", args=[name])
        return Topic(shelved.spec.title, "Blueprint", url=url)
    return Topic(rows.blueprint_titles.get(name, name), "Blueprint")


def source(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.sources.get(split(chain)[1])):
        return None
    return Topic(row.label, "Source", url=reverse("sources:records", query={"source": row.pk}))


def layout(chain: str, rows: Mentions) -> Topic | None:
    row = rows.layouts.get(id_of(chain))
    return Topic(row.name, "Layout") if row else None


def proposal(chain: str, rows: Mentions) -> Topic | None:
    if not (row := rows.proposals.get(id_of(chain))):
        return None
    kind = f"{row.get_kind_display()} proposal"
    return Topic(row.title, kind, url=reverse("sources:proposal", args=[row.pk]))


def fact(chain: str, rows: Mentions) -> Topic | None:
    row = rows.facts.get(id_of(chain))
    return Topic(row.name, "The firm’s own fact", url=reverse("documents:facts")) if row else None


TOPICS: dict[str, Callable[[str, Mentions], Topic | None]] = {
    "account": account,
    "blueprint": blueprint,
    "client": client,
    "document": document,
    "fact": fact,
    "file": file,
    "import": import_,
    "layout": layout,
    "paper": paper,
    "proposal": proposal,
    "record": record,
    "source": source,
    "user": person,
}


def topic_of(chain: str, rows: Mentions) -> Topic:
    kind, key = split(chain)
    noun = NOUNS.get(kind) or spaced(kind).capitalize()
    if not key:
        return Topic(FIXED.get(kind, noun))
    if kind in TOPICS:
        return TOPICS[kind](chain, rows) or Topic(f"{noun} {key}", "No longer held")
    name = rows.names.get(chain)
    return Topic(name, f"{noun} {key}") if name else Topic(f"{noun} {key}")
