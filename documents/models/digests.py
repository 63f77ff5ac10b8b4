from django.conf import settings
from django.db import models


class Digest(models.Model):
    """The last day for which a person's digest was worked out, so that they get one at most."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    day = models.DateField()
