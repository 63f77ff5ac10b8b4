"""Telling people that there is work for them. A message holds a reference and a link, no more."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.mail import send_mass_mail
from django.db import transaction
from django.db.models import Q

from sources.roles import Role, User

if TYPE_CHECKING:
    from documents.models import Document

logger = logging.getLogger(__name__)


def tell(people: Iterable[User], subject: str, path: str) -> None:
    body = f"{subject}.\n\n{settings.CITEBOUND_URL}{path}\n"
    messages = [(subject, body, None, [person.email]) for person in people if person.email]

    def send() -> None:
        try:
            send_mass_mail(messages)
        except (OSError, ValueError):  # The work is on their home page all the same.
            logger.exception("Mail could not be sent.")

    if messages:
        transaction.on_commit(send)


def holding(role: Role) -> list[User]:
    return list(get_user_model().objects.filter(groups__name=role, is_active=True))


def tell_advisers(document: "Document", news: str) -> None:
    """Its own adviser or, if they no longer have the client, those who do."""
    advisers = list(
        get_user_model()
        .objects.filter(groups__name=Role.ADVISER, is_active=True)
        .filter(Q(clients=document.client_id) | Q(clients__members=document.client_id))
        .distinct()
    )
    own = [adviser for adviser in advisers if adviser.pk == document.adviser_id]
    tell(own or advisers, f"{document} {news}", document.get_absolute_url())
