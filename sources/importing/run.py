"""The one way in, for the command line, the browser, the API and feeds."""

from collections.abc import Callable, Collection
from dataclasses import replace

from django.db.models import Sum

from sources.importing.columns import understand
from sources.importing.dialogue import Dialogue, Options, listed
from sources.importing.formats import open_file
from sources.importing.records import draft_records
from sources.importing.result import Result
from sources.importing.store.confirming import changes_since_last, confirm_totals, confirm_values
from sources.importing.store.database import Database
from sources.importing.store.plan import make_plan
from sources.importing.store.queueing import Interrupted, turn_to_write
from sources.importing.store.reach import confirm_reach
from sources.importing.store.repeats import is_retry
from sources.importing.store.writer import Progress, Writer
from sources.models import Import, Setting, StoredFile
from sources.models.files import plain_name
from sources.roles import User

MOST_READINGS = 8


def imports_published() -> int:
    """A number that goes up whenever an import is stored or undone."""
    published = Import.objects.filter(state__in=["stored", "undoing", "undone"])
    return published.aggregate(total=Sum("revision"))["total"] or 0


def preview(
    data: bytes,
    file_name: str,
    options: Options,
    *,
    trust_approval: bool = False,
    can_ask: bool = True,
    in_browser: bool = False,
    offered_by: User | None = None,
) -> Result:
    """Take the file through each stage, as far as it can go, and store nothing."""
    before, in_force = imports_published(), Setting.objects.in_force()
    dialogue = Dialogue(replace(options, currency=options.currency.upper()), in_browser)
    result = read_until_settled(data, plain_name(file_name), dialogue)
    result.changes = changes_since_last(result.drafts, in_force) if in_browser else {}
    if not result.drafted or result.dialogue.stuck:
        return result
    plan = make_plan(result.drafted, trust_approval=trust_approval, can_ask=can_ask)
    if offered_by:
        confirm_reach(plan, offered_by)
    confirm_values(result.drafts, in_force, plan.dialogue)
    if in_browser:
        confirm_totals(result.drafted, result.changes, plan.dialogue)
    else:
        plan.dialogue.note_unheeded()
    return replace(result, dialogue=plan.dialogue, plan=plan, imports_before=before)


def read_until_settled(data: bytes, file_name: str, dialogue: Dialogue) -> Result:
    """A check that changes how rows are read sends the file round again, to be checked afresh."""
    for _ in range(MOST_READINGS):
        result = read(data, file_name, dialogue)
        if result.dialogue.worked_out == dialogue.worked_out:
            return result
        dialogue = result.dialogue.afresh()
        del result  # A large file is never held twice.
    dialogue.problem("The file’s rows do not settle into one reading. Import each table alone.")
    return Result(dialogue)


def read(data: bytes, file_name: str, before: Dialogue) -> Result:
    """The file's records or, from the stage that found none, only what it had to say."""
    dialogue, database = before.continued(), Database()
    with dialogue.until_unreadable():
        dialogue.options.check()
        database.check(dialogue.options)
    if dialogue.problems:
        return Result(dialogue)
    headers = [layout.headers for layout in database.layouts()]
    if isinstance(opened := open_file(data, file_name, dialogue, headers), Dialogue):
        return Result(opened)
    if isinstance(understood := understand(opened, database), Dialogue):
        return Result(understood, grid=opened.grid)
    drafted = draft_records(understood, database)
    return Result(drafted.dialogue, drafted, grid=opened.grid)


def store(
    result: Result, import_: Import, again: Callable[[], Result], progress: Progress
) -> Result:
    """`again` makes the plan afresh, for when another import has gone in ahead of this one."""
    try:
        with turn_to_write() as turn:
            if result.imports_before != imports_published():
                result = again()
            if result.ok and result.plan:
                import_.report = result.report()
                Writer(result.plan, import_, turn, progress).write()
                result.import_ = import_
    except Interrupted as error:
        result.dialogue.problem(str(error))
    return result


def refuse(result: Result, kinds: Collection[str]) -> None:
    """With "adviser" among the kinds, the file may not change who sees a client."""
    for kind in {draft.kind for draft in result.drafts} & set(kinds):
        result.dialogue.problem(f"Records of the kind “{kind}” cannot be sent this way.")
    if "adviser" in kinds and (plan := result.plan):
        if plan.drafted.parties.advisers:
            result.dialogue.problem("Advisers cannot be assigned this way.")
        if moved := plan.details.moved:
            result.dialogue.problem(
                f"{listed(moved)} cannot be moved to another household this way, because that "
                "would change who sees them."
            )


def import_file(
    data: bytes,
    file_name: str,
    options: Options | None = None,
    *,
    by: User | None = None,
    via: str = "",
    dry_run: bool = False,
    trust_approval: bool = False,
    refused_kinds: Collection[str] = (),
    progress: Progress = lambda done, total: None,
) -> Result:
    """Store all of a file's records or none. Bad input comes back as `problems`."""
    options = options or Options()

    def plan_it() -> Result:
        result = preview(
            data, file_name, options, trust_approval=trust_approval, can_ask=not refused_kinds
        )
        refuse(result, refused_kinds)
        return result

    result = plan_it()
    plan = result.plan
    if dry_run or not result.ok or not plan:
        return result
    changes = plan.new or plan.touched or plan.proposed or plan.details.changes
    # A file that changes nothing is kept too: what it says must outlast the undoing of another.
    if changes or not is_retry(data, file_name, options, by=by, via=via):
        original = StoredFile.objects.keep(data, file_name)
        # The import is "failed" until published, so a killed process leaves no job to resume.
        import_ = Import.objects.create(
            state=Import.State.FAILED,
            file_name=original.name,
            original=original,
            options=options.as_json(),
            by=by,
            via=via[:200],
            report={"problems": ["The import has not finished. Nothing from it is stored."]},
        )
        result = store(result, import_, plan_it, progress)
        if not result.ok:
            import_.move(Import.State.FAILED, report={"problems": result.problems})
    return result
