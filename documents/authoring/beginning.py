"""The work with which a new blueprint begins: a bare letter, or a firm's own from Word."""

import re

from documents.authoring.catalogue import Catalogue
from documents.authoring.nodes import Node, attribute, children
from documents.authoring.plain import Table
from documents.authoring.word import WordLetter
from documents.authoring.work import Work
from documents.authoring.writing import to_text, words

OPENING = "{client_name}  \n{client_address}\n\nDear {greeting},\n"
CLOSING = "Yours sincerely,\n\n{adviser}\n"
SIGNING_OFF = re.compile(r"Yours \w+|(Kind|Best|Warm) (regards|wishes)", re.IGNORECASE)


def bare_letter(head: Table) -> Work:
    work = Work(head=head)
    catalogue = Catalogue(work, work.add_part(name="Opening", text=OPENING), {}, {})
    for item in catalogue.about_the_letter():
        if f"{{{item.key}}}" in OPENING:
            catalogue.pick(item)
    work.add_part()
    work.add_part(name="Closing", text=CLOSING)
    return work


def from_word(head: Table, letter: WordLetter) -> Work:
    """Each of its main headings starts a section, and so does its closing."""
    work = Work(head=head, blanks=letter.blanks, left_behind=letter.left_behind)
    sections: list[list[Node]] = []
    for block in letter.blocks:
        if is_a_title(block) or SIGNING_OFF.match(words(children(block)[:1])) or not sections:
            sections.append([])
        sections[-1].append(block)
    for first, *rest in sections:
        if is_a_title(first) and rest:
            work.add_part(title=words(children(first)), text=f"{to_text(rest)}\n")
        else:  # A title with nothing under it would not be printed, so it stays in the text.
            work.add_part(text=f"{to_text([first, *rest])}\n")
    return work


def is_a_title(block: Node) -> bool:
    return bool(block["type"] == "heading" and attribute(block, "level") == 2)
