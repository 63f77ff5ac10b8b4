"""What holds of a schedule, whatever is entered."""

import random
from datetime import date, timedelta

from documents.choices import Step
from documents.rules.schedule import Letter, Note, Schedule, Terms


def test_any_history_leaves_one_review_to_attend_to_and_loses_no_letter():
    for seed in range(500):
        check_history(random.Random(seed))


def check_history(chance):
    first, today = date(2020, 1, 31), date(2027, 3, 15)
    days = sorted(first + timedelta(chance.randrange(1, 2600)) for _ in range(chance.randrange(14)))
    events = [Terms(first, chance.choice([1, 3, 12, 24]))]
    for on in days:
        promised = on + timedelta(chance.randrange(-30, 500))
        events += [
            chance.choice(
                [
                    Terms(on, chance.choice([3, 12])),
                    Letter(on, on, f"DOC-{len(events)}", 1, promised),
                ]
                + [Note(on, step) for step in Step.values[:4]]
            )
        ]
    schedule = Schedule(events, today)
    assert [x for each in schedule.every for x in each.letters] == [
        each for each in events if isinstance(each, Letter)
    ]
    assert sum(len(each.notes) for each in schedule.every) == sum(
        isinstance(each, Note) for each in events
    )
    assert schedule.next in schedule.every
    assert not schedule.every[-1].outcome
    assert schedule.rolls_on > today
