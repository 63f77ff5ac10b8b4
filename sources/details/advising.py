"""Who advised a client on a given day."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from sources.models import Client, Detail, DetailChange


class Advising:
    def __init__(self, clients: Collection[int]) -> None:
        self.households = dict(Client.objects.filter(pk__in=clients).values_list("pk", "household"))
        everyone = {*clients, *filter(None, self.households.values())}
        self.now, self.changes = defaultdict(list), defaultdict(list)
        links = Client.advisers.through.objects.filter(client__in=everyone)
        for client, user in links.order_by("-user__is_active", "pk").values_list("client", "user"):
            self.now[client].append(user)
        # A correction has no date, and says that the earlier adviser never had them.
        moves = DetailChange.objects.filter(client__in=everyone, detail=Detail.ADVISERS)
        for change in moves.exclude(since=None):
            self.changes[change.client_id].append(change)

    def adviser_on(self, client: int, day: date) -> int | None:
        """Their own, or else their household's. Of several, the one who has had them longest."""
        for whose in filter(None, (client, self.households.get(client))):
            later = (
                c.before for c in self.changes[whose] if c.before and c.since and c.since > day
            )
            then = next(later, self.now[whose])
            if found := [each for each in self.now[whose] if each in then] or then:
                return int(found[0])
        return None
