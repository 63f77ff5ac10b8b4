"""Beginning a blueprint, saving its sections, trying it out and deciding on it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import RegexValidator
from django.utils.text import slugify
from pydantic import BaseModel, ValidationError

from documents import blueprints
from documents.authoring import beginning, word
from documents.authoring.nodes import Node, children
from documents.authoring.plain import Table
from documents.authoring.reading import to_nodes
from documents.authoring.work import CONDITIONS, Part, Work, rename_in
from documents.authoring.writing import to_text, words
from documents.blueprints.schema import Blueprint
from documents.jobs.previews import Case
from documents.models import BlueprintProposal, Shelf
from sources.forms.fields import prose
from sources.models import Fact
from sources.request_forms import IdField, LookupField, RequestForm
from sources.roles import User

LONGEST_FILE = 500_000
REPEATING = {"": "Once", "account": "For each account", "person": "For each person"}
PREFIX = RegexValidator(r"\A[A-Za-z]{2,8}\Z", "Give two to eight letters, such as SWITCH.")


class HeadForm(forms.Form):
    title = forms.CharField(max_length=100, help_text="The heading of each letter.")
    description = forms.CharField(
        max_length=300, required=False, help_text="What advisers are told when they start one."
    )
    letters = forms.CharField(
        label="Letters in its references", validators=[PREFIX], help_text="As in DOC-SWITCH-00001."
    )
    note = prose("What you changed, and why", required=False)

    def save(self, proposal: BlueprintProposal) -> list[str]:
        """Each box is sent alone, so one that is half typed holds up no other. Gives the faults."""
        self.is_valid()
        sound = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        proposal.note = sound.pop("note", proposal.note)
        if "letters" in sound:
            sound["prefix"] = sound.pop("letters").upper()
        proposal.work.head |= sound
        wrong = (name for name in self.errors if name in self.data)
        return [f"{self[name].label}: {self.errors[name][0]}" for name in wrong]


class BeginForm(forms.Form):
    title = forms.CharField(
        max_length=100, required=False, help_text="Such as “Fund switch”. A file can give its own."
    )
    file = forms.FileField(
        label="Your own letter",
        required=False,
        widget=forms.FileInput({"accept": ".docx,.dotx,.docm,.toml"}),
        help_text="A Word file, whose merge fields and [placeholders] become blanks to match to "
        "values. Or a blueprint that was downloaded as TOML.",
    )
    copy = forms.ChoiceField(label="Or a copy of", required=False)
    key = forms.UUIDField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.shelf, self.like = Shelf(), ""
        titles = [(spec.id, spec.title) for spec in self.shelf.specs]
        self.fields["copy"].choices = [("", "Nothing"), *titles]  # type: ignore[attr-defined]

    def clean_file(self) -> word.WordLetter | Table | None:
        upload: UploadedFile | None = self.cleaned_data["file"]
        if not upload:
            return None
        if not (name := upload.name or "").lower().endswith(".toml"):
            try:
                return word.read_word(upload.read(word.MOST_BYTES + 1), name)
            except word.NotALetter as error:
                raise forms.ValidationError(str(error)) from None
        if (upload.size or 0) > LONGEST_FILE:
            raise forms.ValidationError(f"{name} is too large to be a blueprint.")
        try:
            self.like = upload.read().decode("utf-8-sig").replace("\r\n", "\n")
            blueprints.parse(self.like)
        except UnicodeDecodeError:
            raise forms.ValidationError(f"{name} is not UTF-8 text. Save it as that.") from None
        except blueprints.InvalidBlueprint as error:
            raise forms.ValidationError(f"{name}: {error}") from None
        return tomllib.loads(self.like)

    def clean(self) -> None:
        if self.errors:
            return
        file, copy, title = (self.cleaned_data[each] for each in ("file", "copy", "title"))
        if file and copy:
            raise forms.ValidationError("Start from a file or from a copy, but not from both.")
        if isinstance(file, word.WordLetter):
            title = (title or file.title or Path(str(self.files["file"])).stem)[:100]
        if not (title or (isinstance(file, dict) and file["title"].strip())):
            self.add_error("title", "Give it a title.")
        self.cleaned_data["title"] = title

    def begin(self, *, by: User) -> BlueprintProposal:
        file, copy, key = (self.cleaned_data[each] for each in ("file", "copy", "key"))
        title = self.cleaned_data["title"]
        head = {"format": 2, "id": BlueprintProposal.objects.free_name(title)}
        head |= {"title": title, "prefix": prefix_for(title)}
        if isinstance(file, word.WordLetter):
            work = beginning.from_word(head, file)
        elif file or copy:
            self.like = self.like or self.shelf.named(copy).text
            work = Work.of(tomllib.loads(self.like))
            if title:  # With no title of its own, a file is a change to the one with its id.
                copy = copy or work.head["id"]
                work.head |= head | {"format": work.head["format"]}
                work.head.pop("replaced_by", None)
        else:
            work = beginning.bare_letter(head)
        return BlueprintProposal.objects.begin(work, by=by, like=self.like, copy_of=copy, key=key)


def prefix_for(title: str) -> str:
    parts = ["".join(filter(str.isalpha, each)) for each in slugify(title).upper().split("-")]
    return next((each[:8] for each in parts if len(each) > 2), "LETTER")


class Mark(BaseModel):
    type: Literal["bold", "italic"]


class SentNode(BaseModel):
    type: str
    text: str = ""
    attrs: dict[str, str | bool | int | list[int] | None] = {}
    marks: list[Mark] = []
    content: list["SentNode"] = []


class NodesField(forms.Field):
    def to_python(self, value: Any) -> list[Node] | None:
        try:
            top = SentNode.model_validate_json(value) if value else None
            nodes = children(top.model_dump(exclude_unset=True)) if top else None
            to_text(nodes or [])
        except (ValidationError, ValueError):
            raise forms.ValidationError("The editor sent something that it cannot hold.") from None
        return nodes


class PartForm(forms.Form):
    """One section, as its editor sends it. Its first node is its title."""

    part = IdField()
    seen = IdField()
    tab = forms.CharField(max_length=40)
    text = NodesField()
    text_beside_previous = NodesField(required=False)
    repeat = forms.ChoiceField(choices=REPEATING | {"recommendation": ""}, required=False)
    regulated = forms.BooleanField(required=False)
    file_only = forms.BooleanField(required=False)

    def save(self, work: Work) -> Part:
        """If another tab has changed the section since, both are kept, one after the other."""
        sent, id = self.cleaned_data, self.cleaned_data["part"]
        part = next((each for each in work.parts if each.id == id), None)
        origin = part or next((p for p in work.superseded if p.id == id), Part(id=id, section={}))
        if not part or (part.revision != sent["seen"] and part.tab != sent["tab"]):
            copies = (each for each in work.parts if (each.copy_of, each.tab) == (id, sent["tab"]))
            part = next(copies, None) or work.add_part(part, **origin.section)
            part.copy_of = id
        title, *blocks = sent["text"]
        texts = {"title": words(children(title))}
        for name, nodes in (
            ("text", blocks),
            ("text_beside_previous", sent["text_beside_previous"]),
        ):
            text = to_text(nodes or [], work.figures)
            was = to_text(to_nodes(part.section.get(name, ""), work.names), work.figures)
            texts |= {name: text and f"{text}\n"} if nodes is not None and text != was else {}
        for key, new in origin.renames:
            rename_in(texts, key, new)
        work.change(part, **texts, **{n: sent[n] for n in ("repeat", "regulated", "file_only")})
        part.revision, part.tab, part.removed = part.revision + 1, sent["tab"], False
        return part


class PartRequest(RequestForm):
    part = IdField()
    q = LookupField()
    pick = LookupField()
    whole = forms.BooleanField()  # A condition is for the whole section, not one line of it.


class ArrangeRequest(RequestForm):
    up = IdField()
    down = IdField()
    add = IdField()
    remove = IdField()
    restore = IdField()
    always = IdField()

    @classmethod
    def apply(cls, asked: Mapping[str, int | None], work: Work) -> Part | None:
        """The section to show afterwards."""
        action = next((name for name, id in asked.items() if id is not None), "")
        if not (part := next((p for p in work.parts if p.id == asked.get(action)), None)):
            return None
        shown = work.shown
        match action:
            case "add":
                return work.add_part(part)
            case "remove" | "restore":
                part.removed = action == "remove"
            case "always":
                work.change(part, **dict.fromkeys(CONDITIONS))
            case _ if part in shown:
                place = shown.index(part) + (1 if action == "down" else -1)
                if 0 <= place < len(shown):
                    work.move(part, shown[place])
        return part


class CaseForm(forms.Form):
    """What the preview tries: for whom, and with which of each choice's options."""

    saves_half_done = True

    def __init__(self, data: Any, blueprint: Blueprint) -> None:
        super().__init__(data, auto_id="case_%s")
        if blueprint.repeats & {"person", "account"}:
            self.offer("who", "To", {"": "A couple", "single": "One person"})
        if blueprint.looks_back:
            self.offer("when", "Review", {"": "Their first", "again": "A later one"})
        self.keys = [key for key, spec in blueprint.fields.items() if spec.choices]
        for key in self.keys:
            self.offer(f"try_{key}", blueprint.fields[key].label, blueprint.fields[key].choices)

    def offer(self, name: str, label: str, options: dict[str, str]) -> None:
        self.fields[name] = forms.ChoiceField(label=label, choices=options, required=False)

    @property
    def case(self) -> Case:
        options = {key: self.data.get(f"try_{key}", "") for key in self.keys}
        return Case(bool(self.data.get("who")), bool(self.data.get("when")), options)


class VerdictRequest(RequestForm):
    digest = forms.CharField()
    accepts = forms.BooleanField()
    comment = LookupField()


class FactForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="Such as “Switch fee” or “Retirement age”.")
    type = forms.ChoiceField(label="What it holds", choices=Fact.Type, widget=forms.RadioSelect)
    kind = forms.ChoiceField(label="Whom it is about", choices=Fact.ABOUT, widget=forms.RadioSelect)
