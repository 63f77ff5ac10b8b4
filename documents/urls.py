from django.urls import include, path

app_name = "documents"

# Starting comes before drafting, which would take "start" for a document's reference.
urlpatterns = [
    path("", include("documents.views.starting.urls")),
    path("", include("documents.views.drafting.urls")),
    path("", include("documents.views.reviewing.urls")),
    path("", include("documents.views.issuing.urls")),
    path("", include("documents.views.overseeing.urls")),
    path("", include("documents.views.proving.urls")),
    path("", include("documents.views.administering.urls")),
    path("blueprints/", include("documents.views.authoring.urls")),
]
