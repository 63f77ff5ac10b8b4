import pytest

from agent.models import Turn
from agent.runtime import take_turn
from tests.agent.server import ScriptedServer


@pytest.fixture
def server(settings):
    """The model's server, over Chat Completions."""
    with ScriptedServer() as server:
        for name, value in server.environment.items():
            setattr(settings, name, value)
        settings.CITEBOUND_MODEL_READY = True
        yield server


@pytest.fixture(params=["chat", "responses"])
def either(request, server, settings):
    """The same server, over each API in turn."""
    settings.CITEBOUND_MODEL_API = request.param
    return server


@pytest.fixture
def ask(adviser):
    """Send a message and run its turn, as the worker would."""

    def send_and_run(document, message="Please do it"):
        return finished(Turn.objects.send(document, adviser, message))

    return send_and_run


@pytest.fixture
def retry(adviser):
    def retry_and_run(turn):
        turn.retry(by=adviser)
        return finished(turn)

    return retry_and_run


def finished(turn):
    take_turn(turn.pk)
    turn.refresh_from_db()
    return turn
