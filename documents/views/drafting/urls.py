from django.urls import include, path

from documents.views.drafting import buttons, field, tabs

one_document = [
    path("", tabs.document, name="document"),
    path("preview/", tabs.preview, name="preview"),
    path("provenance/", tabs.provenance, name="provenance"),
    path("history/", tabs.history, name="history"),
    path("scope/", tabs.scope, name="scope"),
    path("scope/change/", buttons.change_scope, name="change_scope"),
    path("fields/<path:key>/", field.field, name="field"),
    path("write/<int:number>/", buttons.write, name="write"),
    path("fill/", buttons.fill, name="fill"),
    path("take-new-values/", buttons.take_new_values, name="take_new_values"),
    path("undo/<int:edition>/", buttons.undo, name="undo"),
]
urlpatterns = [
    path("documents/<str:reference>/", include(one_document)),
]
