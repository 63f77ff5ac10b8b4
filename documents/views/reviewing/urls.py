from django.urls import include, path

from documents.views.reviewing import deciding, file_checks, flags, queue, review

one_document = [
    path("review/", review.review, name="review"),
    path("review/<int:number>/", review.review, name="past_review"),
    path("review/<int:number>/fields/<path:key>/", review.source, name="review_source"),
    path("review/claim/", deciding.claim, name="claim"),
    path("review/accept/", deciding.accept, name="accept"),
    path("review/comment/", deciding.comment, name="comment"),
    path("review/approve/", deciding.approve, name="approve"),
    path("review/return/", deciding.return_to_adviser, name="return"),
]
urlpatterns = [
    path("queue/", queue.queue, name="queue"),
    path("queue.xlsx", queue.queue_spreadsheet, name="queue_spreadsheet"),
    path("checklists/", file_checks.checklists, name="checklists"),
    path("checklists/<slug:name>/", file_checks.checklist, name="checklist"),
    path("restatements/", flags.flags, name="flags"),
    path("restatements/<int:pk>/decide/", flags.decide_flag, name="decide_flag"),
    path("restatements/affected/", flags.affected, name="affected"),
    path("documents/<str:reference>/", include(one_document)),
]
