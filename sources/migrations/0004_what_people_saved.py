from typing import Any

from django.db import migrations


def keep_what_people_saved(apps: Any, schema_editor: object) -> None:
    """No history was kept until now, so what a person last saved counts as their word on it."""
    Event, Client, Account, Change = (
        apps.get_model("sources", name)
        for name in ("AuditEvent", "Client", "Account", "DetailChange")
    )
    saved = Event.objects.filter(action__in=["client_saved", "advisers_changed", "account_saved"])
    latest = {(event.subject, event.action): event for event in saved.order_by("pk")}
    changes = []
    for event in latest.values():
        kind, _, pk = event.subject.partition(":")
        party = (Client if kind == "client" else Account)._base_manager.filter(pk=pk).first()
        if party is None or event.user_id is None:
            continue
        if event.action == "account_saved" and "owners" in event.data:
            details = {"provider": party.provider, "wrapper": party.wrapper}
        elif "household" in event.data:
            details = {"household_id": event.data["household"] or ""}
        else:
            details = {"advisers": event.data["advisers"]} if "advisers" in event.data else {}
        changes += [
            Change(
                detail=name,
                before=value,
                after=value,
                at=event.at,
                by_id=event.user_id,
                **{kind: party},
            )
            for name, value in details.items()
            if value or kind == "client"
        ]
    Change.objects.bulk_create(changes, 500)


class Migration(migrations.Migration):
    dependencies = [("sources", "0003_details_have_a_history")]
    operations = [migrations.RunPython(keep_what_people_saved, migrations.RunPython.noop)]
