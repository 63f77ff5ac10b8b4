from django.urls import path

from documents.views.overseeing import register, register_files, reports, service

urlpatterns = [
    path("register/", register.register, name="register"),
    path("register/start/", register.start_due, name="start_due"),
    path("register/evidence.xlsx", register_files.evidence, name="register_evidence"),
    path("register/services.xlsx", register_files.services, name="register_services"),
    path("register/import/", register_files.import_register, name="import_register"),
    path("register/of/<path:reference>/", service.service, name="service"),
    path("reports/", reports.reports, name="reports"),
    path("reports.xlsx", reports.reports_spreadsheet, name="reports_spreadsheet"),
    path("reports/behind/", reports.behind, name="behind"),
]
