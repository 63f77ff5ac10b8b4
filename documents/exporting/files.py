"""An approval's files: made once, stored once, and checked against their hash on every read."""

import hashlib
import secrets
import threading
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from documents.exporting import pdf, seal
from documents.models.exports import Copy, Export, Format, Typesetting
from documents.refusals import Code, Refused
from sources.actions import Action

if TYPE_CHECKING:
    from documents.models import Review

CONTENT_TYPES = {"pdf": "application/pdf", "md": "text/markdown; charset=utf-8"}
# Requests that arrive together wait for one rendering, and do not each start their own.
typesetter = threading.Lock()


def file_name(review: "Review", copy: str, format: str) -> str:
    return f"{review.document.reference}-v{review.version}-{copy}-copy.{format}"


def stored(review: "Review", copy: str, format: str) -> Export | None:
    return review.exports.filter(copy=copy, format=format).first()


def read(export: Export) -> bytes:
    try:
        with default_storage.open(export.path) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        problem = "is missing"
    else:
        if hashlib.sha256(content).hexdigest() == export.sha256:
            return content
        problem = "does not match its hash"
    raise Refused(
        Code.STORED_COPY_ALTERED,
        f"The stored {export.get_copy_display().lower()} ({export.get_format_display()}) "
        f"{problem}. Ask an admin to restore it from a backup.",
    )


def make(review: "Review", copy: str, format: str) -> Export:
    """Safe to repeat. Typesetting is slow, so call it outside any transaction."""
    if format == Format.MARKDOWN:
        return stored(review, copy, format) or store(
            review, copy, format, pdf.markdown_of(review.intact(), copy).encode()
        )
    make(review, copy, Format.MARKDOWN)  # The PDF carries it, so its hash must be known too.
    with typesetter:
        if export := stored(review, copy, format):
            return export
        try:
            seal.current()  # A bad certificate is found before the slow part.
            content, unprintable = pdf.typeset(review, copy)
            content, sealed_by = seal.apply(content)
        except seal.SealFailed as failure:
            Typesetting.objects.filter(review=review).update(problem=str(failure))
            raise
        Typesetting.objects.filter(review=review).update(problem="")
        return store(review, copy, format, content, sealed_by=sealed_by, unprintable=unprintable)


def store(review: "Review", copy: str, format: str, content: bytes, **notes: str) -> Export:
    name = f"exports/{review.document}/{review.number}-{copy}-{secrets.token_hex(4)}.{format}"
    path = default_storage.save(name, ContentFile(content))
    sha256 = hashlib.sha256(content).hexdigest()
    with transaction.atomic():
        export, created = review.exports.get_or_create(
            copy=copy,
            format=format,
            defaults={"path": path, "sha256": sha256, **notes},
        )
        if created:
            review.document.log(
                Action.FILE_STORED, None, review=review.number, sha256=sha256, vouch_for=[export]
            )
    if not created:  # Another process got there first, and its bytes are the ones.
        default_storage.delete(path)
    return export


def make_all(review: "Review") -> None:
    for copy in Copy:
        make(review, copy, Format.PDF)
    Typesetting.objects.filter(review=review).delete()
