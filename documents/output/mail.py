"""A warning that cannot wait for someone to open a page. It holds a link, and no client data."""

import logging
from collections.abc import Iterable

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction

from sources.roles import User

logger = logging.getLogger(__name__)


def tell(people: Iterable[User], subject: str, path: str) -> None:
    body = f"{subject}.\n\n{settings.CITEBOUND_URL}{path}\n"
    messages = [(subject, body, None, [person.email]) for person in people if person.email]

    def send() -> None:
        try:
            send_mass_mail(messages)
        except (OSError, ValueError):  # Their pages show it all the same.
            logger.exception("Mail could not be sent.")

    if messages:
        transaction.on_commit(send)
