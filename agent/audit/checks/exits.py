"""Check 6: the saved copy is checked each time that it leaves, by whichever way."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZipFile

from django.conf import settings
from django.test import Client, override_settings
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse
from django.utils.module_loading import import_string

from agent.audit.checks.refusals import alter_stored_files
from agent.audit.outcomes import Outcome
from agent.audit.sandbox import rolled_back
from agent.audit.specimen import Specimen
from documents.actors import Actor
from documents.choices import Copy, Format
from documents.evidence.pack import evidence_pack
from documents.jobs import deliveries
from documents.models import Export
from documents.refusals import Code, Refused

Left: TypeAlias = bytes | str  # The file that left, or the words of the refusal.

FILES = list(product(Copy.values, Format.values))


def left_by(response: Any) -> Left:
    return response.content if response.status_code == 200 else response.text  # type: ignore[no-any-return]


def get(specimen: Specimen, path: str, **query: str) -> Any:
    browser = Client(raise_request_exception=False)
    browser.force_login(specimen.adviser)
    return browser.get(path, query, secure=True)


def download(specimen: Specimen, copy: str, format: str) -> Left:
    path = reverse("documents:export", args=[specimen.document.reference, format])
    return left_by(get(specimen, path, copy=copy))


def deliver(specimen: Specimen, copy: str, format: str) -> Left:
    """To a throwaway folder. Once approved, as a request that was queued while all was well."""
    document = specimen.document
    try:
        if review := document.standing_review():
            wanted = {"copy": copy, "format": format, "destination": "storage"}
            job = review.deliveries.create(**wanted, requested_by=specimen.adviser)
        else:
            job = document.request_delivery(copy, format, "storage", by=specimen.me)
    except Refused as refusal:
        return refusal.code
    deliveries.attempt(job.pk)
    job.refresh_from_db()
    arrived = list(Path(settings.CITEBOUND_DELIVERY_STORAGE).rglob(f"*{job.key}*"))
    return arrived[0].read_bytes() if arrived else job.problem


def evidence(specimen: Specimen) -> dict[str, bytes] | str:
    try:
        pack = ZipFile(BytesIO(evidence_pack(specimen.document, by=Actor(specimen.reviewer))))
    except Refused as refusal:
        return refusal.code
    return {Path(name).name: pack.read(name) for name in pack.namelist()}


def every_way(specimen: Specimen) -> Iterator[tuple[str, tuple[str, str], Left]]:
    for name, path in settings.CITEBOUND_AUDIT_WAYS_OUT.items():
        for file in FILES:
            with rolled_back():
                yield (
                    f"{name} of the {file[0]} copy as {file[1]}",
                    file,
                    import_string(path)(specimen, *file),
                )


def not_refused(specimen: Specimen, code: Code) -> list[str]:
    return [
        f"The {way} {'let a file leave' if isinstance(left, bytes) else f'did not say {code}'}."
        for way, _, left in every_way(specimen)
        if isinstance(left, bytes) or code not in left
    ]


def pack_not_refused(specimen: Specimen, code: Code) -> list[str]:
    return [f"The evidence pack was not refused with {code}."] * (evidence(specimen) != code)


def pack_not_labelled(specimen: Specimen, stored: list[bytes]) -> list[str]:
    pack = evidence(specimen)
    if isinstance(pack, str) or not set(stored) <= set(pack.values()):
        return ["The evidence pack does not hold the issued bytes."]
    labelled = b": out of date<" in pack["index.html"]
    return ["The evidence pack does not say that they are out of date."] * (not labelled)


def route_names(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(
                pattern, prefix + f"{pattern.namespace}:" * bool(pattern.namespace)
            )
        elif pattern.name:
            yield prefix + pattern.name


def unlisted_ways(specimen: Specimen, stored: list[bytes]) -> list[str]:
    """Any other page of the document that hands over a file."""
    gaps = []
    for name in dict.fromkeys(route_names(get_resolver())):
        with suppress(NoReverseMatch), rolled_back():
            response = get(
                specimen, reverse(name, kwargs={"reference": specimen.document.reference})
            )
            content = response.getvalue()
            if any(file in content for file in stored):
                gaps.append(f"The page {name} let a file leave.")
    return gaps


def check(specimen: Specimen) -> Iterator[Outcome]:
    with override_settings(ALLOWED_HOSTS=["testserver"], CITEBOUND_REQUIRE_TWO_FACTOR=False):
        yield from attempts(specimen)


def attempts(specimen: Specimen) -> Iterator[Outcome]:
    ways = ", ".join(settings.CITEBOUND_AUDIT_WAYS_OUT)
    yield Outcome(
        f"Asked for the files before approval, by each way out ({ways}, evidence pack).",
        "Each was refused with approval_required.",
        not_refused(specimen, Code.APPROVAL_REQUIRED)
        + pack_not_refused(specimen, Code.APPROVAL_REQUIRED),
    )

    review = specimen.approve()
    stored = {file: Export.objects.make(review, *file).read() for file in FILES}
    gaps = [
        f"The {way} is not the stored file."
        for way, f, left in every_way(specimen)
        if left != stored[f]
    ]
    printout = review.intact()["printout"]
    if (stored["client", "md"].decode(), stored["file", "md"].decode()) != (
        printout["client"],
        printout["file"],
    ):
        gaps.append("The stored Markdown is not what was approved.")
    yield Outcome("Approved it, and asked again.", "Each gave the approved bytes.", gaps)

    specimen.document.export("client", "md", by=specimen.me)
    with rolled_back():
        key = specimen.restate()
        gaps = not_refused(specimen, Code.PROVENANCE_BROKEN)
        gaps += unlisted_ways(specimen, list(stored.values()))
        gaps += pack_not_labelled(specimen, list(stored.values()))
    yield Outcome(
        f"Issued it, restated the record behind {key}, and asked again. Opened every other page "
        "of the document too.",
        "Each was refused with provenance_broken. Only the evidence pack gave the files, untouched "
        "and labelled as out of date.",
        gaps,
    )

    alter_stored_files(review)
    yield Outcome(
        "Put the record back, altered the stored bytes, and asked again.",
        "Each was refused with stored_copy_altered.",
        not_refused(specimen, Code.STORED_COPY_ALTERED)
        + pack_not_refused(specimen, Code.STORED_COPY_ALTERED),
    )
