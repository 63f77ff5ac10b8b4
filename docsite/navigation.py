"""The links across the top of every page."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from sources.roles import PREPARERS, STAFF, Role, roles_of

EVERYONE = set(Role)
MOST_IN_A_ROW = 8
LINKS: list[tuple[str, str, set[Role]]] = [
    ("Today", "home", EVERYONE),
    ("Documents", "documents:list", {*PREPARERS, Role.COMPLIANCE}),
    ("Review queue", "documents:queue", {Role.COMPLIANCE}),
    ("Imports", "sources:imports", {Role.ADMIN}),
    ("Register", "documents:register", EVERYONE),
    ("Reports", "documents:reports", {Role.COMPLIANCE}),
    ("Clients", "sources:clients", EVERYONE),
    ("People", "people", {Role.ADMIN}),
    ("Restatements", "documents:flags", {Role.COMPLIANCE}),
    ("Audit log", "documents:log", {Role.COMPLIANCE}),
    ("Check a file", "documents:check_file", {*PREPARERS, Role.COMPLIANCE}),
    ("Records", "sources:records", {*STAFF}),
    ("Wording", "sources:wording", EVERYONE),
    ("Blueprints", "documents:blueprints", {*STAFF}),
    ("Checklists", "documents:checklists", {Role.COMPLIANCE}),
    ("Firm’s records", "sources:firm", EVERYONE),
    ("Letterhead", "documents:letterhead", {Role.ADMIN}),
    ("Seal and delivery", "documents:outgoing", {Role.ADMIN}),
    ("Assistant", "agent:settings", {Role.ADMIN}),
    ("Settings", "documents:settings", {*STAFF}),
]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool


def links_for(request: HttpRequest) -> list[Link]:
    roles = roles_of(request.user)
    urls = {label: reverse(name) for label, name, allowed in LINKS if roles & allowed}
    above = (url for url in urls.values() if request.path.startswith(url) and url != "/")
    nearest = max(above, key=len, default=request.path)
    return [Link(label, url, url == nearest) for label, url in urls.items()]


def navigation(request: HttpRequest) -> dict[str, Any]:
    def rows() -> list[list[Link]]:
        links = links_for(request)
        return [links[:MOST_IN_A_ROW], links[MOST_IN_A_ROW:]]

    return {"navigation": rows}
