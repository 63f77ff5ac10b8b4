from sources.models.audit import AuditEvent
from sources.models.clients import Account, Client
from sources.models.records import Record, Sheet
from sources.models.registry import Kind, Source

__all__ = ["Account", "AuditEvent", "Client", "Kind", "Record", "Sheet", "Source"]
