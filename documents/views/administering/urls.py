from django.urls import path

from documents.views.administering import firm, outgoing, settings

urlpatterns = [
    path("letterhead/", firm.letterhead, name="letterhead"),
    path("letterhead/preview/", firm.letterhead_preview, name="letterhead_preview"),
    path("sample-wording.json", firm.sample_wording, name="sample_wording"),
    path("outgoing/", outgoing.outgoing, name="outgoing"),
    path("settings/", settings.settings, name="settings"),
]
