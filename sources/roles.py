"""The four roles, which are Django groups."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeAlias

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase

if TYPE_CHECKING:
    # django-stubs resolves this to the project's own user model, which this app may not import.
    from django.contrib.auth.models import _User

    User: TypeAlias = _User
else:
    User = Any

View: TypeAlias = Callable[..., HttpResponseBase]


class Role(StrEnum):
    ADVISER = "Advisers"
    PARAPLANNER = "Paraplanners"
    COMPLIANCE = "Compliance"
    ADMIN = "Source admins"


STAFF = (Role.ADMIN, Role.COMPLIANCE)  # They see every client.
PREPARERS = (Role.ADVISER, Role.PARAPLANNER)  # They see only some.


class SignedInRequest(HttpRequest):
    """The type of a request that has passed LoginRequiredMiddleware."""

    user: User


def roles_of(user: "User | AnonymousUser") -> set[Role]:
    """Read afresh each time, so that a role taken away stops a turn or a job that is running."""
    if not user.is_authenticated:
        return set()
    if (held := getattr(user, "held_roles", None)) is not None:
        return set(held)
    names = set(
        get_user_model()
        .objects.filter(pk=user.pk, is_active=True)
        .values_list("groups__name", flat=True)
    )
    roles = {role for role in Role if role in names}
    # A superuser may administer sources, but advises and approves only through the groups.
    return roles | {Role.ADMIN} if names and user.is_superuser else roles


def hold_roles(user: "User | AnonymousUser") -> None:
    """For the user of a request that only draws a page, which would ask half a dozen times."""
    user.held_roles = frozenset(roles_of(user))  # type: ignore[union-attr]


def is_staff(user: "User") -> bool:
    return not roles_of(user).isdisjoint(STAFF)


def is_preparer(user: "User") -> bool:
    return not roles_of(user).isdisjoint(PREPARERS)


def require_admin(user: "User") -> None:
    if Role.ADMIN not in roles_of(user):
        raise PermissionDenied("Only a source admin can do this.")


def role_required(*roles: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if roles_of(request.user).isdisjoint(roles):
                raise PermissionDenied(f"This page is for {' or '.join(roles)}.")
            return view(request, *args, **kwargs)

        return checked

    return decorate


def holders_of(role: Role) -> "QuerySet[User]":
    return get_user_model().objects.filter(groups__name=role, is_active=True)
