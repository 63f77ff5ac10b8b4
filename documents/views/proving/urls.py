from django.urls import path

from documents.views.proving import evidence, log

urlpatterns = [
    path("log/", log.log, name="log"),
    path("log.xlsx", log.log_spreadsheet, name="log_spreadsheet"),
    path("check/", evidence.check_file, name="check_file"),
    path("documents/<str:reference>/evidence.zip", evidence.evidence, name="evidence"),
]
