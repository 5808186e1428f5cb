"""When a phase may be resolved away from the terminal: on a preview that holds, or unattended."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

from sheethost.engine.errors import Refusal
from sheethost.engine.remedies import advice, command
from sheethost.engine.text import phase_title
from sheethost.hosting.desk.requests import digest
from sheethost.hosting.match import Match
from sheethost.hosting.open_phase.closing import all_have_moved
from sheethost.hosting.open_phase.outcomes import RowOutcomes
from sheethost.hosting.open_phase.resolving import (
    Plan,
    fair_deadline,
    is_due,
    is_early,
    opened_overdue,
    plan_resolve,
)
from sheethost.hosting.open_phase.responses import LastFetch
from sheethost.sync.receipts import COUNTS, REPLACED
from sheethost.sync.submissions import Problem
from sheethost.views.bulletin import time_text

_RECORD = "desk previewed"
_MOST_REASONS = 3
_LONGEST_HOLD = timedelta(hours=1)


def basis_of(plan: Plan) -> dict[str, str]:
    """What a preview rests on, keyed by what to say if it changes.

    Rows that alter nothing are no part of it.
    """
    match = plan.before
    outcome = plan.after.timeline.resolves[-1]
    waiting = {problem.player for problem in _urgent_from_players(plan.rows)}
    parts = {
        "a host has acted or changed the settings": len(match.log.acts),
        "the deadline has passed": plan.early,
        "the moves have changed": outcome.moves,
        "a row needs your ruling": sorted(waiting),
        "newer responses have been read": _read_past_deadline(match, plan.fetched),
        "the outcome has changed": [outcome.state, outcome.ledger, outcome.events],
    }
    return {change: digest(part) for change, part in parts.items()}


def change_since(basis: Mapping[str, str], plan: Plan) -> str | None:
    """The first thing that has changed since a preview that rested on `basis`."""
    changes = (change for change, now in basis_of(plan).items() if basis.get(change) != now)
    return next(changes, None)


def with_preview(plan: Plan) -> Match:
    """Only digests are kept.

    The Desk works the preview out again to show it, so junk never reaches the journal.
    """
    return plan.before.remembering({_RECORD: {"phase": plan.phase, "basis": basis_of(plan)}})


def without_preview(match: Match) -> Match:
    return match.remembering({_RECORD: None})


def has_preview(match: Match) -> bool:
    record = match.records.get(_RECORD)
    return bool(record and record["phase"] == match.phase)


def previewed_plan(match: Match, fetched: LastFetch, reason: str = "") -> Plan:
    """The plan that was previewed. Refuses if there is none, or if it is stale."""
    title = phase_title(match.timeline.open_phase())
    if not has_preview(match):
        raise Refusal(f"{title} has no preview yet. Tick Preview, read it, then tick Publish.")
    plan, basis = plan_resolve(match, fetched, reason), match.records[_RECORD]["basis"]
    if change := change_since(basis, plan):
        raise Refusal(f"The preview is stale: {change} since. Tick Preview for a new one.")
    return plan


def short_of_time(plan: Plan) -> list[str]:
    fair = fair_deadline(plan)
    if fair is None:
        return []
    phase, zone = plan.after.timeline.open_phase(), plan.after.settings.zone
    return [
        f"Players will be short of time: {phase_title(phase)} "
        f"is due {time_text(plan.after.timeline.deadlines[phase], zone)}. Once it is open, "
        f'move its deadline to {fair.astimezone(zone):%Y-%m-%d %H:%M} with "Later ones too".'
    ]


def _read_past_deadline(match: Match, fetched: LastFetch) -> bool:
    return fetched.at is not None and fetched.at >= match.timeline.deadlines[
        match.timeline.open_phase()
    ] + timedelta(seconds=1)


def _urgent_from_players(rows: RowOutcomes) -> list[Problem]:
    urgent = [problem for problem in rows.problems if problem.urgent]
    return [problem for problem in urgent if problem not in rows.strangers]


def is_due_unattended(match: Match) -> bool:
    return match.settings.watch.auto_resolve and match.phase is not None and is_due(match)


def reasons_to_wait(match: Match, fetched: LastFetch, rows: RowOutcomes) -> list[str]:
    """Why a phase that is due is left for the host."""
    if match.is_judged:
        return ["You judge this game, so no results go out until you have previewed them."]
    reasons = list(_reasons(match, fetched, rows))
    if not reasons:
        try:
            plan_resolve(match, fetched)
        except Refusal as error:
            return [str(error)]
    return reasons[:_MOST_REASONS]


def _reasons(match: Match, fetched: LastFetch, rows: RowOutcomes) -> Iterator[str]:
    deadline = match.timeline.deadlines[match.timeline.open_phase()]
    have_moved = all_have_moved(match)
    if opened_overdue(match) and not have_moved:
        cause = "It opened after its own deadline, so players have had no time. "
        yield advice(cause, command("extend"), " gives them some.")
    undos = [act for act in match.log.acts if act.kind == "undo" and act.phase == match.phase]
    if any(undo.time > deadline for undo in undos):
        yield "A host reopened it after its deadline."
    elif is_early(match) and _reopened_with_the_same_moves(match, rows):
        yield "A host reopened it, and its moves have not changed since."
    if fetched.at is None:
        yield "No responses have been read."
    elif not have_moved and not _read_past_deadline(match, fetched):
        yield "The responses are older than the deadline."
    if awaited := match.play.awaited_ruling():
        yield advice("Name a player with ", command("rule"), f": {awaited}.")
    yield from match.fresh_play().failures
    awaiting = [*_urgent_from_players(rows), *_mistyped_codes(match, rows)]
    if awaiting and match.now < (until := _due_since(match, rows) + _LONGEST_HOLD):
        limit = time_text(until, match.settings.zone)
        yield f"A row needs your ruling. Without one, the phase resolves as it stands at {limit}."
        yield from (problem.message for problem in awaiting)


def _due_since(match: Match, rows: RowOutcomes) -> datetime:
    """The deadline, or when the last awaited player first moved. No later row can put it off."""
    phase = match.timeline.open_phase()
    deadline = match.timeline.deadlines[phase]
    if not all_have_moved(match):
        return deadline
    first_moves: dict[str, float] = {}
    for row in sorted(match.rows.of_phase(phase), key=lambda row: row.sent or 0):
        if rows.fates[row.id].startswith((COUNTS, REPLACED)):
            first_moves.setdefault(row.player, row.sent or 0)
    moved = [first_moves.get(player, 0) for player in match.play.awaited() or ()]
    latest = max([match.timeline.openings[-1].since, *moved])
    return min(deadline, datetime.fromtimestamp(latest, UTC))


def _reopened_with_the_same_moves(match: Match, rows: RowOutcomes) -> bool:
    withdrawn = match.timeline.withdrawn.get(match.timeline.open_phase())
    return withdrawn is not None and withdrawn[-1].moves == rows.picked.moves


def _mistyped_codes(match: Match, rows: RowOutcomes) -> list[Problem]:
    """The near misses that no stranger could send.

    Anybody can come close to a name, an address or a leaked code.
    """
    if match.settings.identity != "code":
        return []
    leaked = {old.player for old in match.seats.retired if old.identity == "code"}
    return [near for near in rows.strangers if near.urgent and near.player not in leaked]
