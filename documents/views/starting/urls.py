from django.urls import path

from documents.views.starting import lists, start

urlpatterns = [
    path("documents/", lists.documents, name="list"),
    path("documents/start/", start.start, name="start"),
    path("documents/refresh/", start.refresh, name="refresh"),
    path("documents/batches/<int:pk>/", start.batch, name="batch"),
    path("documents/of/<path:reference>/", lists.of_client, name="of_client"),
]
