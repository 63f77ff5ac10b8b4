from django.urls import include, path, re_path

from documents.views import (
    deciding,
    evidence,
    exports,
    outgoing,
    queue,
    restatements,
    review,
    submitting,
)

one_document = [
    path("submit/", submitting.submit, name="submit"),
    path("reopen/", submitting.reopen, name="reopen"),
    path("cancel/", submitting.cancel, name="cancel"),
    path("refer/", submitting.refer, name="refer"),
    path("sent/", submitting.record_sending, name="record_sending"),
    path("review/", review.review, name="review"),
    path("review/<int:number>/", review.review, name="past_review"),
    path("review/claim/", deciding.claim, name="claim"),
    path("review/accept/", deciding.accept, name="accept"),
    path("review/comment/", deciding.comment, name="comment"),
    path("review/approve/", deciding.approve, name="approve"),
    path("review/return/", deciding.return_to_adviser, name="return"),
    re_path(r"^export\.(?P<format>md|pdf)\Z", exports.export, name="export"),
    path("deliver/", exports.deliver, name="deliver"),
    path("evidence.zip", evidence.evidence, name="evidence"),
]

urlpatterns = [
    path("queue/", queue.queue, name="queue"),
    path("queue.xlsx", queue.queue_spreadsheet, name="queue_spreadsheet"),
    path("restatements/", restatements.flags, name="flags"),
    path("restatements/<int:pk>/decide/", restatements.decide_flag, name="decide_flag"),
    path("restatements/affected/", restatements.affected, name="affected"),
    path("log/", evidence.log, name="log"),
    path("log.xlsx", evidence.log_spreadsheet, name="log_spreadsheet"),
    path("check/", evidence.check_file, name="check_file"),
    path("outgoing/", outgoing.outgoing, name="outgoing"),
    path("documents/<str:reference>/", include(one_document)),
]
