from django.urls import include, path

from documents import review_urls
from documents.views import editing, field, firm, lists, pages, starting

one_document = [
    path("", pages.document, name="document"),
    path("preview/", pages.preview, name="preview"),
    path("provenance/", pages.provenance, name="provenance"),
    path("history/", pages.history, name="history"),
    path("scope/", pages.scope, name="scope"),
    path("scope/change/", editing.change_scope, name="change_scope"),
    path("fields/<path:key>/", field.field, name="field"),
    path("write/<int:number>/", editing.write, name="write"),
    path("fill/", editing.fill, name="fill"),
    path("take-new-values/", editing.take_new_values, name="take_new_values"),
    path("undo/<int:edition>/", editing.undo, name="undo"),
]

app_name = "documents"
urlpatterns = [
    *review_urls.urlpatterns,
    path("documents/", lists.documents, name="list"),
    path("documents/start/", starting.start, name="start"),
    path("documents/refresh/", starting.refresh, name="refresh"),
    path("documents/batches/<int:pk>/", starting.batch, name="batch"),
    path("documents/of/<path:reference>/", lists.of_client, name="of_client"),
    path("documents/<str:reference>/", include(one_document)),
    path("letterhead/", firm.letterhead, name="letterhead"),
    path("sample-wording.json", firm.sample_wording, name="sample_wording"),
]
