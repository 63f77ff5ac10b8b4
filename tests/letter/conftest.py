from tests.advice.conftest import both, practice, whitfields  # noqa: F401
from tests.truth.conftest import office  # noqa: F401
