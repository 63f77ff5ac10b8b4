import pytest

from sources.roles import Role
from tests.authoring.drafting import FEE_NOTE, Editor
from tests.conftest import person
from tests.truth.conftest import office  # noqa: F401
from tests.truth.office import Desk


@pytest.fixture
def editor(office):  # noqa: F811
    return Editor.begin(office.admin, "Value note")


@pytest.fixture
def second(db):
    """Someone else in Compliance."""
    return Desk(person("second", "Dee Marsh", Role.COMPLIANCE))


@pytest.fixture
def folder_file(settings, tmp_path):
    settings.CITEBOUND_BLUEPRINT_DIR = tmp_path
    (path := tmp_path / "fee-note.toml").write_text(FEE_NOTE)
    return path
