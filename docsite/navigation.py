"""The links across the top of every page, and where each role starts."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from sources.roles import Role, User, roles_of

LANDING_PAGES = {
    Role.ADVISER: "documents:list",
    Role.COMPLIANCE: "documents:queue",
    Role.ADMIN: "sources:imports",
}
LINKS: list[tuple[str, str, set[Role]]] = [
    ("Documents", "documents:list", {Role.ADVISER, Role.COMPLIANCE}),
    ("Review queue", "documents:queue", {Role.COMPLIANCE}),
    ("Restatements", "documents:flags", {Role.COMPLIANCE}),
    ("Audit log", "documents:log", {Role.COMPLIANCE}),
    ("Check a file", "documents:check_file", {Role.ADVISER, Role.COMPLIANCE}),
    ("Imports", "sources:imports", {Role.ADMIN}),
    ("Clients", "sources:clients", {Role.ADVISER, Role.COMPLIANCE, Role.ADMIN}),
    ("Records", "sources:records", {Role.COMPLIANCE, Role.ADMIN}),
    ("Wording", "sources:wording", {Role.ADVISER, Role.COMPLIANCE, Role.ADMIN}),
    ("Blueprints", "documents:blueprints", {Role.COMPLIANCE, Role.ADMIN}),
    ("Firm’s records", "sources:firm", {Role.ADVISER, Role.COMPLIANCE, Role.ADMIN}),
    ("People", "people", {Role.ADMIN}),
    ("Letterhead", "documents:letterhead", {Role.ADMIN}),
    ("Seal and delivery", "documents:outgoing", {Role.ADMIN}),
    ("Assistant", "agent:settings", {Role.ADMIN}),
]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool


def landing_page(user: User) -> str | None:
    roles = roles_of(user)
    return next((page for role, page in LANDING_PAGES.items() if role in roles), None)


def links_for(request: HttpRequest) -> list[Link]:
    roles = roles_of(request.user)
    urls = {label: reverse(name) for label, name, allowed in LINKS if roles & allowed}
    nearest = max(
        (url for url in urls.values() if request.path.startswith(url)), key=len, default=""
    )
    return [Link(label, url, url == nearest) for label, url in urls.items()]


def navigation(request: HttpRequest) -> dict[str, Any]:
    return {"navigation": lambda: links_for(request)}
