"""One word per reason for saying no, the same in code, tool results, pages and the API."""

from collections.abc import Iterable
from enum import StrEnum


class Code(StrEnum):
    NOT_A_DECLARED_FIELD = "not_a_declared_field"
    FREE_TEXT_INTO_SOURCED_FIELD = "free_text_into_sourced_field"
    FREE_TEXT_INTO_REGULATED_SECTION = "free_text_into_regulated_section"
    VALUE_NOT_IN_ALLOWED_SET = "value_not_in_allowed_set"
    OVERWRITE_WITHOUT_REASON = "overwrite_without_reason"
    PROVENANCE_BROKEN = "provenance_broken"
    CITATION_RESOLVES_TO_NO_RECORD = "citation_resolves_to_no_record"
    WRONG_RECORD_FOR_FIELD = "wrong_record_for_field"
    REGULATED_FIELD_LOCKED = "regulated_field_locked"
    DOCUMENT_LOCKED = "document_locked"
    REQUIRED_FIELDS_BLANK = "required_fields_blank"
    ATTESTATION_REQUIRED = "attestation_required"
    FINDINGS_UNRESOLVED = "findings_unresolved"
    FILE_CHECK_INCOMPLETE = "file_check_incomplete"
    REVIEWER_NOT_INDEPENDENT = "reviewer_not_independent"
    REVIEW_OUT_OF_DATE = "review_out_of_date"
    APPROVAL_REQUIRED = "approval_required"
    STORED_COPY_ALTERED = "stored_copy_altered"
    NOT_PERMITTED = "not_permitted"
    UNKNOWN_TOOL = "unknown_tool"
    INVALID_ARGUMENTS = "invalid_arguments"


class Refused(Exception):
    """Nothing was changed. `detail` says why, and what to do next."""

    def __init__(self, code: Code, detail: str, fields: Iterable[str] = ()) -> None:
        super().__init__(f"{code}: {detail}")
        self.code: str = code.value
        self.detail = detail
        self.fields = list(fields)


class PageOutOfDate(Exception):
    """The document changed after the person's page was drawn. The message says how."""
