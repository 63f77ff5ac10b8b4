from documents.models.batches import Batch, BatchItem
from documents.models.blueprints import Numbering, StoredBlueprint
from documents.models.document import Document
from documents.models.exports import Delivery, Export, Issue, Sending, Typesetting
from documents.models.fields import Field, Subject
from documents.models.flags import Bookmark, Flag, Referral
from documents.models.kept import KeptWords
from documents.models.letterhead import Letterhead
from documents.models.reviews import Acceptance, Review, SendBack

__all__ = [
    "Acceptance",
    "Batch",
    "BatchItem",
    "Bookmark",
    "Delivery",
    "Document",
    "Export",
    "Field",
    "Flag",
    "Issue",
    "KeptWords",
    "Letterhead",
    "Numbering",
    "Referral",
    "Review",
    "SendBack",
    "Sending",
    "StoredBlueprint",
    "Subject",
    "Typesetting",
]
