from django.urls import include, path, re_path

from documents.views import exports, submitting

one_document = [
    path("submit/", submitting.submit, name="submit"),
    path("reopen/", submitting.reopen, name="reopen"),
    path("cancel/", submitting.cancel, name="cancel"),
    path("sent/", submitting.record_sending, name="record_sending"),
    path("review/", submitting.submit, name="review"),
    re_path(r"^export\.(?P<format>md|pdf)\Z", exports.export, name="export"),
]

urlpatterns = [
    path("documents/<str:reference>/", include(one_document)),
]
