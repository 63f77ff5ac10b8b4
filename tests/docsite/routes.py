"""Who may open each route. A route that is not listed here fails the tests."""

from django.urls import URLResolver, get_resolver

from agent.tools import TOOLS

# `adviser` has the client, `colleague` is an adviser who does not, and `nobody` has no role.
# `paraplanner` works for the adviser, and `outsider` is a paraplanner who works for the colleague.
ADVISERS = {"adviser", "colleague"}
THEIRS = {"adviser", "paraplanner"}
PREPARERS = {*ADVISERS, "paraplanner", "outsider"}
EVERY_ROLE = {*PREPARERS, "reviewer", "admin"}
SIGNED_IN = {*EVERY_ROLE, "nobody"}
EVERYONE = {*SIGNED_IN, "stranger"}

PAGES = [
    (
        EVERYONE,
        """account_inactive account_login account_logout account_reset_password
        account_reset_password_done account_reset_password_from_key
        account_reset_password_from_key_done mfa_authenticate
        join api:openapi-json api:openapi-view""",
    ),
    (
        SIGNED_IN,
        """home account account_change_password account_reauthenticate account_set_password
        mfa_index mfa_activate_totp mfa_generate_recovery_codes mfa_reauthenticate""",
    ),
    (
        EVERY_ROLE,
        """documents:affected sources:clients sources:wording sources:wording_versions
        sources:firm documents:register documents:register_evidence""",
    ),
    ({*ADVISERS, "reviewer", "admin"}, "tokens new_token"),
    ({*PREPARERS, "reviewer"}, "documents:list documents:check_file"),
    ({*PREPARERS, "admin"}, "documents:register_services documents:import_register"),
    ({*ADVISERS, "admin"}, "sources:new_client sources:take_on"),
    (PREPARERS, "documents:start documents:refresh documents:start_due sources:offer_file"),
    (
        {*THEIRS, "reviewer", "admin"},
        """sources:client sources:record documents:of_client sources:papers sources:paper
        sources:paper_page sources:paper_original documents:service""",
    ),
    (
        {*THEIRS, "admin"},
        """sources:edit_client sources:edit_account sources:enter sources:take_back
        sources:withdraw_paper sources:no_other_charges""",
    ),
    ({"adviser", "admin"}, "revoke_token"),
    (
        {*THEIRS, "reviewer"},
        """documents:document documents:preview documents:provenance documents:history
        documents:scope documents:field documents:review documents:past_review documents:export
        documents:fields documents:keep documents:review_source documents:deliver agent:panel
        agent:conversation agent:progress documents:papers""",
    ),
    (
        THEIRS,
        """agent:send agent:stop agent:retry agent:undo agent:suggestions agent:decide
        agent:dismiss_concern""",
    ),
    ({"adviser"}, "documents:batch"),  # Who began it.
    (
        {"reviewer"},
        """documents:queue documents:queue_spreadsheet documents:claim documents:accept
        documents:comment documents:approve documents:return documents:flags documents:decide_flag
        documents:log documents:log_spreadsheet documents:evidence documents:read
        sources:approve_wording documents:reports documents:reports_spreadsheet documents:behind
        documents:checklists documents:checklist""",
    ),
    (
        {"reviewer", "admin"},
        """sources:records sources:record_original sources:new_wording sources:propose_wording
        sources:proposal sources:propose_again sources:proposal_evidence
        documents:sample_wording sources:enter_firm documents:blueprints documents:new_blueprint
        documents:blueprint_policy documents:facts documents:change_fact documents:blueprint
        documents:change_blueprint documents:blueprint_file documents:proposal
        documents:decide_proposal documents:proposal_file documents:settings""",
    ),
    (
        {"admin"},  # Who began the proposal.
        """documents:edit_proposal documents:save_head documents:save_part documents:pick_value
        documents:preview_proposal documents:change_value documents:new_value
        documents:new_condition""",
    ),
    (
        {"admin"},
        """people person invite uninvite deactivate reactivate agent:settings agent:switch
        documents:letterhead documents:outgoing sources:advisers sources:correct sources:withdraw
        sources:instruments sources:sources sources:new_source sources:edit_source sources:imports
        sources:import sources:undo sources:import_original sources:blank sources:pull
        sources:forget_layout sources:load_sample_wording sources:put_away hand_over pairings
        sources:restore documents:letterhead_preview agent:test_connection agent:sharing""",
    ),
    # Nobody in the cast has a second factor, and the firm is already set up.
    (set(), "mfa_deactivate_totp mfa_download_recovery_codes mfa_view_recovery_codes"),
    (set(), "set_up api:api-root"),
]
# Compliance can reach these, and the document then refuses them any change.
ADVISERS_CHANGES = [
    "documents:change_scope",
    "documents:write",
    "documents:fill",
    "documents:undo",
    "documents:take_new_values",
    "documents:submit",
    "documents:reopen",
    "documents:cancel",
    "documents:abandon",
    "documents:refer",
    "documents:record_sending",
    "documents:hand",
    "documents:attest",
]
# A paraplanner can reach these too, and is refused.
SIGNERS_OWN = "submit reopen cancel abandon refer record_sending attest export deliver"

# No session opens these. Each takes a token with one of these scopes.
API = [
    ({"records"}, "push_records"),
    ({"documents", "exports"}, "documents read_document"),
    ({"exports"}, "fetch_export"),
    ({"documents"}, f"list_blueprints list_findings list_tools call_tool {' '.join(TOOLS)}"),
]

SCOPES = {f"api:{name}": scopes for scopes, names in API for name in names.split()}
RULES = {
    **{name: people for people, names in PAGES for name in names.split()},
    **{name: {*THEIRS, "reviewer"} for name in ADVISERS_CHANGES},
    **{name: set() for name in SCOPES},
}


def routes(resolver=None, prefix="", parameters=()):
    """Each route's full name, and the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        own = (*parameters, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLResolver):
            yield f"{prefix}{entry.name}", own
        elif entry.namespace != "admin":  # One check guards the whole of the Django admin.
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else prefix, own)
