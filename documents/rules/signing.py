"""Who signs a draft, who may have it meanwhile, and what the signer must attest."""

from django.db.models import QuerySet

from documents.actors import Actor
from documents.contents import Contents, Entry
from documents.contents.rows import DocumentRow
from documents.refusals import Code, Refused
from sources.kinds import Kind
from sources.models import Client
from sources.models.clients import advisers_behind
from sources.roles import Role, User, holders_of

DECLARATION = (
    "I have read this letter. Its statements and verdicts are my advice, and I answer for them."
)


def first_signer(client: Client, user: User) -> User:
    """An adviser signs what they start. A paraplanner starts it for the client's adviser."""
    if client.is_advised_by(user):
        return user
    return client.working_advisers().filter(pk__in=advisers_behind(user))[0]


def has_its_signer(document: DocumentRow) -> bool:
    return document.client.working_advisers().filter(pk=document.adviser_id).exists()


def paraplanners_of(document: DocumentRow) -> "QuerySet[User]":
    advisers = document.client.working_advisers()
    paired = advisers.values("paraplanners__paraplanner")
    return holders_of(Role.PARAPLANNER).filter(pk__in=paired).exclude(pk__in=advisers)


def require_may_hold(document: DocumentRow, user: User) -> None:
    is_signer = user.pk == document.adviser_id and has_its_signer(document)
    if not (is_signer or paraplanners_of(document).filter(pk=user.pk).exists()):
        raise Refused(
            Code.NOT_PERMITTED,
            "A draft is handed to its adviser, or to a paraplanner who works on this client.",
        )


def require_may_sign(document: DocumentRow, user: User) -> None:
    if not document.client.is_advised_by(user):
        raise Refused(
            Code.NOT_PERMITTED, f"{user} does not advise this client. An admin assigns advisers."
        )


def require_signer(document: DocumentRow, by: Actor) -> None:
    if document.adviser_id != by.user.pk:
        raise Refused(
            Code.NOT_PERMITTED,
            f"{document.adviser} signs this, so only they can attest it. Or pass it to yourself.",
        )


def to_attest(contents: Contents) -> list[Entry]:
    """The words, choices and absences that are somebody's judgement, and no source's."""
    return [
        each
        for each in contents.shown
        if each.filled and not each.result and (each.is_advisers or is_a_statement(each))
    ]


def is_a_statement(entry: Entry) -> bool:
    return entry.record is not None and entry.record.kind == Kind.STATEMENT


def as_attested(entry: Entry) -> int | str:
    return entry.stored.record_id or entry.stored.value


def awaits_attesting(contents: Contents) -> bool:
    """Whether others have worked on it, and it is not as its signer last attested it."""
    document = contents.document
    if document.prepared is None:
        return False
    last = next(reversed(contents.attestations), None)
    if not last or last.by_id != document.adviser_id or last.edition <= document.prepared:
        return True
    # Undoing, or including an account, can bring in what the signer never read.
    return any(
        last.values.get(each.key) != as_attested(each)
        for each in to_attest(contents)
        if not (is_a_statement(each) and each.record and each.record.author_id == last.by_id)
    )


def require_attested(contents: Contents) -> None:
    if awaits_attesting(contents):
        raise Refused(
            Code.ATTESTATION_REQUIRED,
            f"{contents.document.adviser} must read it and attest its statements and verdicts.",
        )
