from documents.models.batches import Batch, BatchItem
from documents.models.blueprints import Numbering, StoredBlueprint
from documents.models.document import Document
from documents.models.fields import Field, Subject
from documents.models.letterhead import Letterhead

__all__ = [
    "Batch",
    "BatchItem",
    "Document",
    "Field",
    "Letterhead",
    "Numbering",
    "StoredBlueprint",
    "Subject",
]
