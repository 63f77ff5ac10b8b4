from sources.kinds import Kind
from sources.models.audit import AuditEvent
from sources.models.clients import Account, Client, Pairing
from sources.models.clippings import Clipping
from sources.models.details import Detail, DetailChange
from sources.models.facts import Fact
from sources.models.files import StoredFile
from sources.models.imports import Import, Layout
from sources.models.papers import Paper, PaperPage, StoredPassage
from sources.models.records import Record, Sheet
from sources.models.registry import Source
from sources.models.repeats import Repeat
from sources.models.settings import Setting
from sources.models.staging import StagedChange
from sources.models.wording import Proposal

__all__ = [
    "Account",
    "AuditEvent",
    "Client",
    "Clipping",
    "Detail",
    "DetailChange",
    "Fact",
    "Import",
    "Kind",
    "Layout",
    "Pairing",
    "Paper",
    "PaperPage",
    "Proposal",
    "Record",
    "Repeat",
    "Setting",
    "Sheet",
    "Source",
    "StagedChange",
    "StoredFile",
    "StoredPassage",
]
