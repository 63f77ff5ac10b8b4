"""Settings, a file per concern. Each reads the environment or `.env`."""

from docsite.settings.assistant import *  # noqa: F403
from docsite.settings.base import *  # noqa: F403
from docsite.settings.documents import *  # noqa: F403
from docsite.settings.exports import *  # noqa: F403
from docsite.settings.findings import *  # noqa: F403
from docsite.settings.jobs import *  # noqa: F403
from docsite.settings.logs import *  # noqa: F403
from docsite.settings.security import *  # noqa: F403
from docsite.settings.services import *  # noqa: F403
from docsite.settings.sources import *  # noqa: F403
