from django.urls import path

from documents.views.authoring import deciding, dialogs, editor, facts, shelf

urlpatterns = [
    path("", shelf.index, name="blueprints"),
    path("new/", shelf.begin, name="new_blueprint"),
    path("policy/", shelf.policy, name="blueprint_policy"),
    path("facts/", facts.facts, name="facts"),
    path("facts/<int:pk>/", facts.change, name="change_fact"),
    path("of/<slug:name>/", shelf.blueprint, name="blueprint"),
    path("of/<slug:name>/change/", shelf.change, name="change_blueprint"),
    path("of/<slug:name>/blueprint.toml", shelf.download, name="blueprint_file"),
    path("proposals/<int:pk>/", deciding.proposal, name="proposal"),
    path("proposals/<int:pk>/decide/", deciding.decide, name="decide_proposal"),
    path("proposals/<int:pk>/blueprint.toml", deciding.download, name="proposal_file"),
    path("proposals/<int:pk>/edit/", editor.edit, name="edit_proposal"),
    path("proposals/<int:pk>/edit/head/", editor.save_head, name="save_head"),
    path("proposals/<int:pk>/edit/section/", editor.save_part, name="save_part"),
    path("proposals/<int:pk>/edit/preview/", editor.preview, name="preview_proposal"),
    path("proposals/<int:pk>/edit/values/", dialogs.picker, name="pick_value"),
    path("proposals/<int:pk>/edit/values/<slug:key>/", dialogs.value, name="change_value"),
    path("proposals/<int:pk>/edit/new/<slug:kind>/", dialogs.value, name="new_value"),
    path("proposals/<int:pk>/edit/condition/", dialogs.condition, name="new_condition"),
]
