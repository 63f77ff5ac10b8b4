"""What the forms for typed records share: doubting a value, and keeping a file after an error."""

import hashlib
from collections.abc import Iterable
from typing import Any

from django import forms
from django.core import signing

from sources.doubts import Doubt
from sources.models import StoredFile

KEPT_FILES = signing.Signer(salt="kept evidence")  # Or any id would fetch somebody else's file.


class TickingForm(forms.Form):
    def add_tick(self, name: str, label: str, mark: str, *, ticked: bool, hint: str = "") -> None:
        """A box that appears once the form is sent. It sends back `mark`, to say what it is for."""
        self.fields[name] = forms.BooleanField(
            label=label, help_text=hint, required=False, widget=forms.CheckboxInput({"value": mark})
        )
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        data[self.add_prefix(name)] = mark * ticked
        self.data = data


class DoubtingForm(TickingForm):
    """It refuses what is impossible, and takes what is unlikely once that is confirmed."""

    def doubts(self) -> Iterable[tuple[str | None, Doubt]]:
        """Each with the name of its field. `cleaned_data` may lack the fields that have errors."""
        raise NotImplementedError

    def full_clean(self) -> None:
        super().full_clean()
        doubts = list(dict.fromkeys(self.doubts())) if self.is_bound else []
        for name, doubt in doubts:
            if not doubt.possible:
                self.add_error(name, doubt.text)
        unlikely = [(name, doubt.text) for name, doubt in doubts if doubt.possible]
        if not unlikely:
            return
        # The texts quote the figures, so a tick for one figure does not pass another.
        asked = " ".join(text for _, text in unlikely)
        mark = hashlib.sha256(asked.encode()).hexdigest()[:16]
        confirmed = self.data.get(self.add_prefix("checked")) == mark
        label = f"I have checked, and {'these are' if unlikely[1:] else 'this is'} right"
        self.add_tick("checked", label, mark, ticked=confirmed, hint=asked)
        for name, text in () if confirmed else unlikely:
            self.add_error(name, f"{text} Correct it, or tick the box below if it is right.")


class EvidenceForm(TickingForm):
    """A browser forgets a chosen file when the page comes back, so the form stores it at once."""

    evidence_file: StoredFile | None = None

    def full_clean(self) -> None:
        super().full_clean()
        if not self.is_bound:
            return
        if upload := self.cleaned_data.get("evidence"):
            self.evidence_file = StoredFile.objects.keep(upload.read(), upload.name or "")
        else:
            self.evidence_file = kept_file(self.data.get(self.add_prefix("kept_evidence"), ""))
        if file := self.evidence_file:
            mark, hint = KEPT_FILES.sign(str(file.pk)), "Choosing another file replaces it."
            self.add_tick("kept_evidence", f"Keep {file} attached", mark, ticked=True, hint=hint)


def kept_file(mark: str) -> StoredFile | None:
    try:
        return StoredFile.objects.filter(pk=KEPT_FILES.unsign(mark)).first()
    except signing.BadSignature:
        return None
