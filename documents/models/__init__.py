from documents.models.batches import Batch, BatchItem
from documents.models.blueprints import BlueprintVersion, Numbering, StoredBlueprint, Warrant
from documents.models.document import Document
from documents.models.exports import Delivery, Export, Issue, Sending, Typesetting
from documents.models.fields import Field, Subject
from documents.models.flags import Bookmark, Flag, Referral
from documents.models.kept import KeptWords
from documents.models.letterhead import Letterhead
from documents.models.proposals import BlueprintProposal
from documents.models.reviews import Acceptance, Review, SendBack
from documents.models.shelf import BlueprintListing, Shelf

__all__ = [
    "Acceptance",
    "Batch",
    "BatchItem",
    "BlueprintListing",
    "BlueprintProposal",
    "BlueprintVersion",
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
    "Shelf",
    "StoredBlueprint",
    "Subject",
    "Typesetting",
    "Warrant",
]
