from django.urls import include, path, re_path

from documents.views.issuing import exports, signing, submitting

one_document = [
    path("hand/", signing.hand, name="hand"),
    path("attest/", signing.attest, name="attest"),
    path("submit/", submitting.submit, name="submit"),
    path("reopen/", submitting.reopen, name="reopen"),
    path("cancel/", submitting.cancel, name="cancel"),
    path("abandon/", submitting.abandon, name="abandon"),
    path("read/", exports.read, name="read"),
    path("refer/", submitting.refer, name="refer"),
    path("sent/", submitting.record_sending, name="record_sending"),
    re_path(r"^export\.(?P<format>md|pdf)\Z", exports.export, name="export"),
    path("deliver/", exports.deliver, name="deliver"),
]
urlpatterns = [
    path("documents/<str:reference>/", include(one_document)),
]
