from allauth.account import urls as allauth_urls
from django.urls import include, path

from docsite import admin, api
from docsite.views import errors, home, joining, people, tokens

# Nobody signs up or changes their own address, so allauth's routes for those are left out.
SIGN_IN_ROUTES = {
    "account_change_password",
    "account_inactive",
    "account_logout",
    "account_reauthenticate",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    "account_set_password",
}
sign_in = [
    path("login/", joining.SignIn.as_view(), name="account_login"),
    path("password/reset/", joining.ResetPassword.as_view(), name="account_reset_password"),
    path("2fa/", include("allauth.mfa.urls")),
    *(route for route in allauth_urls.urlpatterns if route.name in SIGN_IN_ROUTES),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("accounts/", home.account, name="account"),
    path("accounts/", include(sign_in)),
    path("set-up/<secret>/", joining.set_up, name="set_up"),
    path("join/<secret>/", joining.join, name="join"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="uninvite"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/works-for/", people.pairings, name="pairings"),
    path("people/<int:pk>/hand-over/", people.hand_over, name="hand_over"),
    path("people/<int:pk>/deactivate/", people.set_active, {"active": False}, name="deactivate"),
    path("people/<int:pk>/reactivate/", people.set_active, {"active": True}, name="reactivate"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/new/", tokens.new_token, name="new_token"),
    path("tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke_token"),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
    path("", include("agent.urls")),
    path("", include("documents.urls")),
    path("", include("sources.urls")),
]

handler500 = errors.server_error
