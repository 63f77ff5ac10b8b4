"""The links across the top of every page, by role."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from sources.roles import Role, roles_of

LINKS: list[tuple[str, str, set[Role]]] = []


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool


def links_for(request: HttpRequest) -> list[Link]:
    roles = roles_of(request.user)
    urls = {label: reverse(name) for label, name, allowed in LINKS if roles & allowed}
    nearest = max(
        (url for url in urls.values() if request.path.startswith(url)), key=len, default=""
    )
    return [Link(label, url, url == nearest) for label, url in urls.items()]


def navigation(request: HttpRequest) -> dict[str, Any]:
    return {"navigation": lambda: links_for(request)}
