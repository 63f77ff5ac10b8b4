from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from docsite.models import User
from sources.actions import Action


class Command(BaseCommand):
    """Recovery is no page: an admin who could take a reviewer's account could approve alone."""

    help = "Print a link at which someone who is locked out chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("person", help="their email or username")
        parser.add_argument(
            "--two-factor", action="store_true", help="also remove their lost second factor"
        )

    @transaction.atomic
    def handle(self, *args: Any, person: str, two_factor: bool, **options: Any) -> None:
        named = Q(email__iexact=person) | Q(username=person)
        user = User.objects.filter(named, is_active=True).first()
        if not user:
            raise CommandError(f"No active person has the email or username {person}.")
        if two_factor:
            Authenticator.objects.filter(user=user).delete()
        user.log(Action.RECOVERY_LINK_MADE, None, two_factor_removed=two_factor)
        key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        link = settings.CITEBOUND_URL + reverse("account_reset_password_from_key", kwargs=key)
        self.stdout.write(f"Give this link to {user}. It works once, within a day.\n{link}")
