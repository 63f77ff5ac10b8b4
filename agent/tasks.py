from celery import shared_task
from django.conf import settings

from agent.models import Turn
from sources.nudging import nudge


@shared_task
def take_turn(turn_id: int) -> None:
    from agent import runtime  # The openai package would add half a second to every command.

    runtime.take_turn(turn_id)


@shared_task
def sweep() -> None:
    """End turns whose worker died, nudge those that are waiting, and purge old transcripts."""
    Turn.objects.all().end_abandoned()
    for turn_id in Turn.objects.filter(state=Turn.State.QUEUED).values_list("pk", flat=True):
        nudge(take_turn, turn_id)
    if days := settings.CITEBOUND_CHAT_RETENTION_DAYS:
        Turn.objects.all().older_than(days).purge()
