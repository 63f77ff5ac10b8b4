from documents.models.attestations import Attestation
from documents.models.batches import Batch, BatchItem
from documents.models.blueprints import BlueprintVersion, Numbering, StoredBlueprint, Warrant
from documents.models.digests import Digest
from documents.models.document import Document
from documents.models.exports import Delivery, Export, Issue, Sending, Typesetting
from documents.models.fields import Field, Subject
from documents.models.file_checks import Checklist, FileCheck
from documents.models.flags import Bookmark, Flag, Referral
from documents.models.kept import KeptWords
from documents.models.ledgers import Contact, ServiceTerms
from documents.models.letterhead import Letterhead
from documents.models.proposals import BlueprintProposal
from documents.models.register import Service
from documents.models.reviews import Acceptance, Review, SendBack
from documents.models.shelf import BlueprintListing, Shelf
from documents.models.tallies import Mark, Tally

__all__ = [
    "Acceptance",
    "Attestation",
    "Batch",
    "BatchItem",
    "BlueprintListing",
    "BlueprintProposal",
    "BlueprintVersion",
    "Bookmark",
    "Checklist",
    "Contact",
    "Delivery",
    "Digest",
    "Document",
    "Export",
    "Field",
    "FileCheck",
    "Flag",
    "Issue",
    "KeptWords",
    "Letterhead",
    "Mark",
    "Numbering",
    "Referral",
    "Review",
    "SendBack",
    "Sending",
    "Service",
    "ServiceTerms",
    "Shelf",
    "StoredBlueprint",
    "Subject",
    "Tally",
    "Typesetting",
    "Warrant",
]
