"""The Django admin: a superuser's window on the rows, through which nothing can be changed."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from docsite.models import User
from sources.models import Account, AuditEvent, Client, Record, Source


class Site(admin.AdminSite):
    site_header = site_title = "Citebound data (read-only)"

    def has_permission(self, request: HttpRequest) -> bool:
        return super().has_permission(request) and request.user.is_superuser


class ReadOnly(admin.ModelAdmin[Model]):
    """Every rule lives on a model method, and the admin's forms would save around them."""

    exclude = ["password"]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


site = Site()
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]
site.register([Account, Client, Source, User], ReadOnly)
site.register(Record, ReadOnly, list_display=["record_id", "source", "kind", "as_of"])
site.register(AuditEvent, ReadOnly, list_display=["subject", "sequence", "action", "user", "at"])
