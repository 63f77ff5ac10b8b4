import base64

from django.core.validators import RegexValidator
from django.db import models, transaction

from documents.choices import Typeface
from sources.actions import Action
from sources.models import AuditEvent
from sources.roles import User


class Letterhead(models.Model):
    """The firm's details. There is one row, and a review freezes a copy of it."""

    name = models.CharField("Firm’s name", max_length=120)
    address = models.TextField(max_length=400, blank=True)
    footer = models.TextField(
        "Regulatory footer",
        max_length=400,
        blank=True,
        help_text="Who authorises the firm, and its registered details, for the first page.",
    )
    colour = models.CharField(
        max_length=7, default="#12607a", validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z")]
    )
    typeface = models.CharField(max_length=10, choices=Typeface, default=Typeface.SANS, blank=True)
    signature = models.TextField(
        "Signature block",
        max_length=300,
        blank=True,
        help_text="The lines under the adviser’s name, such as “For and on behalf of” the firm.",
    )
    cover = models.BooleanField("Give each client’s PDF a cover page", default=False)
    logo = models.BinaryField(default=b"", blank=True)  # Always a PNG that we encoded.

    @classmethod
    def current(cls) -> "Letterhead":
        return cls.objects.first() or cls(pk=1)

    @property
    def logo_uri(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.logo).decode()}" if self.logo else ""

    def frozen(self) -> dict[str, str]:
        optional = {
            "footer": self.footer,
            "signature": self.signature,
            "typeface": "" if self.typeface == Typeface.SANS else self.typeface,
            "cover": "yes" * self.cover,
        }
        return {
            "name": self.name,
            "address": self.address,
            "colour": self.colour,
            "logo": self.logo_uri,
        } | {part: value for part, value in optional.items() if value}

    @transaction.atomic
    def save_changes(self, parts: list[str], *, by: User) -> None:
        self.save()
        AuditEvent.objects.log("letterhead", Action.LETTERHEAD_CHANGED, by, parts=parts)
