"""The blueprint editor, worked by the requests that its script sends."""

import json

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile

from documents.authoring.nodes import node, walk
from documents.models import BlueprintProposal, Shelf

BODY = "2"  # The empty section of a new blueprint.
OLD, NEW = "This is the yearly review of your investments.", "Here is your yearly review."
CLOSING = "Please tell us if anything here is wrong"
FEE_NOTE = """\
format = 2
id = "fee-note"
title = "Fee note"
prefix = "FEE"

# The firm's own comment.
[[sections]]
title = "Fees"
text = "Dear {client_name}, our initial fee is 2%."
fields = [{ key = "client_name", label = "Client", kind = "sourced", record = "client", meanings = "name" }]
"""  # noqa: E501


def text(words, *marks):
    return {"type": "text", "text": words} | (
        {"marks": [{"type": m} for m in marks]} if marks else {}
    )


def paragraph(*content):
    return node("paragraph", *(text(each) if isinstance(each, str) else each for each in content))


def rule(written):
    return node("rule", rule=written)


def table(*rows):
    return node("table", *(node("tableRow", *(node("tableCell", c) for c in row)) for row in rows))


class Editor:
    """One tab."""

    def __init__(self, desk, page):
        assert page.path.partition("?")[0].endswith("/edit/"), page.text
        self.desk, self.at = desk, page.path.partition("?")[0]
        self.pk = int(self.at.split("/")[3])
        self.read(page)

    @classmethod
    def change(cls, desk, name):
        return cls(desk, desk.get(f"/blueprints/of/{name}/").press("Change"))

    @classmethod
    def begin(cls, desk, title="", file=None, **values):
        values |= {"file": SimpleUploadedFile(*file)} if file else {}
        return cls(desk, desk.get("/blueprints/new/").press("Start", title=title, **values))

    @property
    def proposal(self):
        return BlueprintProposal.objects.get(pk=self.pk)

    def read(self, page):
        self.page, html = page, page.html
        self.nodes = json.loads(html.get_element_by_id("nodes").text)
        self.tab = html.get_element_by_id("editor").get("data-tab")
        self.forms = {
            card.get("data-part"): {"part": card.get("data-part"), "seen": card.get("data-seen")}
            | {box.name: "on" for box in card.xpath(".//input[@checked]")}
            | {"repeat": card.xpath(".//select")[0].value}
            for card in html.xpath("//section[@data-part]")
        }

    def part_with(self, words):
        return next(
            id for id, nodes in self.nodes.items() if words in json.dumps(nodes, ensure_ascii=False)
        )

    def save(self, part, *blocks, title=None, **settings):
        doc = self.nodes[part]["text"]
        doc["content"][1:] = blocks or doc["content"][1:]
        doc["content"][0] = node("title", text(title)) if title else doc["content"][0]
        self.forms[part] |= settings
        sent = self.forms[part] | {"tab": self.tab, "text": json.dumps(doc)}
        return self.desk.signed_in().post(f"{self.at}section/", sent)

    def reword(self, old, new):
        part = self.part_with(old)
        for each in walk(self.nodes[part]["text"]):
            if old in each.get("text", ""):
                each["text"] = each["text"].replace(old, new)
        return self.save(part)

    def drop(self, key):
        """Delete each paragraph that holds this value."""
        part = self.part_with(f'"key": "{key}"')
        blocks = self.nodes[part]["text"]["content"][1:]
        self.save(part, *(each for each in blocks if f'"key": "{key}"' not in json.dumps(each)))

    def dialog(self, address, part, **values):
        """The event with which it ends, or the words of the form that comes back."""
        joiner = "&" if "?" in address else "?"
        answer = self.desk.signed_in().post(f"{self.at}{address}{joiner}part={part}", values)
        if answer.status_code != 204:
            return answer.text
        return next(iter(json.loads(answer["HX-Trigger"]).values()))

    def found(self, part, asked):
        page = self.desk.signed_in().get(f"{self.at}values/", {"part": part, "q": asked})
        buttons = lxml.html.fromstring(page.text).xpath("//button[@name='pick']")
        return {each.text.strip(): each.get("value") for each in buttons}

    def value(self, part, asked):
        """The node for the first thing that a search finds."""
        picked = self.dialog("values/", part, pick=next(iter(self.found(part, asked).values())))
        return node("value", key=picked["key"])

    def new(self, part, kind, **values):
        return node("value", key=self.dialog(f"new/{kind}/", part, **values)["key"])

    def arrange(self, **pressed):
        page = self.desk.post(self.at, pressed)
        if page.path.partition("?")[0] == self.at:
            self.read(page)
        return page

    def add_section(self, after):
        before = set(self.nodes)
        self.arrange(add=after)
        return (set(self.nodes) - before).pop()

    @property
    def shown(self):
        """The preview and the notes, as they are drawn after each change."""
        return self.desk.get(f"{self.at}preview/").text

    def send(self, gaps=()):
        """The worker's result is given here. Other tests run the checks themselves."""
        page = self.arrange(propose="")
        assert self.proposal.stage == "waiting", page.text
        self.proposal.record_checks(self.proposal.proposed_id, list(gaps))
        return self.proposal


def in_force(name="annual-review"):
    return Shelf().named(name).text


def marked(page, tag):
    return " ".join(" ".join(page.html.xpath(f"//{tag}/text()")).split())


def approve(desk, proposal, **values):
    page = desk.get(proposal.get_absolute_url())
    [digest] = page.html.xpath("//input[@name='digest']/@value")
    sent = {"do": "approve", "digest": digest} | values
    return desk.post(f"{proposal.get_absolute_url()}decide/", sent)


def put_in_force(editor, desk, **values):
    page = approve(desk, editor.send(), **values)
    assert "is approved as version" in page.text, page.text
