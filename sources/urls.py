from django.urls import path, register_converter
from django.urls.converters import StringConverter

from sources.views import (
    clients,
    firm,
    imports,
    instruments,
    intake,
    offers,
    papers,
    records,
    registry,
    undoing,
    wording,
)


class Reference(StringConverter):
    regex = r"[^\x00]+"  # Some firms' references hold a slash.


register_converter(Reference, "reference")

app_name = "sources"
urlpatterns = [
    path("clients/", clients.index, name="clients"),
    path("clients/-/new/", clients.new, name="new_client"),
    path("clients/-/take-on/", intake.take_on, name="take_on"),
    path("clients/-/edit/<reference:reference>/", clients.edit, name="edit_client"),
    path("clients/-/account/<reference:reference>/", clients.edit_account, name="edit_account"),
    path("clients/-/advisers/<reference:reference>/", clients.advisers, name="advisers"),
    path("clients/-/put-away/<reference:reference>/", clients.put_away, name="put_away"),
    path("clients/-/enter/<reference:reference>/<slug:kind>/", clients.enter, name="enter"),
    path("clients/-/papers/<reference:reference>/", papers.index, name="papers"),
    path("clients/<reference:reference>/", clients.detail, name="client"),
    path("papers/<int:pk>/", papers.detail, name="paper"),
    path("papers/<int:pk>/pages/<int:number>.jpg", papers.page_picture, name="paper_page"),
    path("papers/<int:pk>/original/", papers.original, name="paper_original"),
    path("papers/<int:pk>/no-other-charges/", papers.no_other_charges, name="no_other_charges"),
    path("papers/<int:pk>/take-back/", papers.take_back, name="take_back"),
    path("papers/<int:pk>/withdraw/", papers.withdraw, name="withdraw_paper"),
    path("records/", records.index, name="records"),
    path("records/<int:pk>/", records.detail, name="record"),
    path("records/<int:pk>/original/", records.original, name="record_original"),
    path("records/<int:pk>/change/", records.correct, name="correct"),
    path("records/<int:pk>/withdraw/", records.withdraw, name="withdraw"),
    path("records/<int:pk>/restore/", records.restore, name="restore"),
    path("records/instruments/", instruments.index, name="instruments"),
    path("records/sources/", registry.index, name="sources"),
    path("records/sources/-/new/", registry.edit, name="new_source"),
    path("records/sources/<slug:source_id>/", registry.edit, name="edit_source"),
    path("firm/", firm.index, name="firm"),
    path("firm/<slug:kind>/new/", firm.enter, name="enter_firm"),
    path("imports/", imports.index, name="imports"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/undo/", undoing.undo, name="undo"),
    path("imports/<int:pk>/original/", imports.original, name="import_original"),
    path("imports/blank/<slug:kind>.xlsx", imports.blank, name="blank"),
    path("imports/feeds/<str:name>/pull/", imports.pull, name="pull"),
    path("imports/layouts/<int:pk>/forget/", imports.forget_layout, name="forget_layout"),
    path("uploads/", offers.offer_file, name="offer_file"),
    path("wording/", wording.index, name="wording"),
    path("wording/approve/", wording.approve_ticked, name="approve_wording"),
    path("wording/sample/", wording.load_sample, name="load_sample_wording"),
    path("wording/new/", wording.propose, name="new_wording"),
    path("wording/<int:pk>/", wording.versions, name="wording_versions"),
    path("wording/<int:pk>/propose/", wording.propose, name="propose_wording"),
    path("wording/proposals/<int:proposal_id>/", wording.proposal, name="proposal"),
    path("wording/proposals/<int:proposal_id>/again/", wording.propose, name="propose_again"),
    path(
        "wording/proposals/<int:proposal_id>/evidence/", wording.evidence, name="proposal_evidence"
    ),
]
