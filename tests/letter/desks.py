"""What the tests of the letter's pages share."""

from datetime import timedelta

from documents.actors import Actor
from tests.truth.office import MIX, figures

REASON = "reason@A-1"


def assistant_of(desk):
    return Actor(desk.user, assistant=True)


def section(desk, document, key):
    """The letter, with the section that holds this field open."""
    document.refresh_from_db()
    blocks = enumerate(document.contents().blocks)
    [number] = [n for n, block in blocks if any(entry.key == key for entry in block.entries)]
    return desk.open(document, f"write/{number}/")


def type_in(page, button, nth=0, **values):
    """Send a form to be kept, as the page's script does while someone types in it."""
    keep_at = page.html.xpath("//@data-keep-at")[0]
    typed = [page.html.xpath("//*[@name = $n]/ancestor::*/@data-key", n=each) for each in values]
    data = page.values_for(button, nth)
    data["typed"] = [key for keys in typed for key in keys]
    kept = page.desk.post(keep_at, data | values)
    assert kept.status == 204


def box(page, name):
    return page.html.xpath("//textarea[@name = $name]", name=name)[0].value.removeprefix("\n")


def letter_on(page):
    return page.html.find_class("letter")[0]


def words_of(element):
    return " ".join(element.text_content().split())


def note_after(page, key):
    """The notes that follow the first paragraph in which a field prints."""
    paragraph = "//*[@id = $id]/ancestor::*[self::p or self::table or self::h4][1]"
    changed = "ancestor-or-self::*[parent::*[not(@class = 'changed')]][1]"
    [place] = page.html.xpath(f"{paragraph}/{changed}", id=f"field-{key}")
    notes = []
    while (place := place.getnext()) is not None and "pin" in place.classes:
        notes.append(words_of(place))
    return " ".join(notes)


def a_year_on(office, clock):
    clock.shift(timedelta(days=365))
    office.store(figures("A-1", MIX))
