"""Which answers count: for each part of a move, the latest valid one that came on time.

For a question that is `final`, it is the first. Importing this loads pandas.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from sheethost.engine.checking import drop_clashes
from sheethost.engine.errors import BadAnswer
from sheethost.engine.events import View
from sheethost.engine.narrator import Narrator, part_name
from sheethost.engine.remedies import advice
from sheethost.sync.answers import Answer, GameFault
from sheethost.sync.picking.lateness import ADMITTED, admissions, frame_of
from sheethost.sync.picking.latest import answers_of, are_after_final, changes, latest
from sheethost.sync.picking.notices import Notice, notice_of
from sheethost.sync.receipts import COUNTS, REFUSED, REPLACED, Picked, Remark, Rulings
from sheethost.sync.submissions import Problem, Submission

_MOST_REASONS = 3


def pick(
    submissions: Iterable[Submission],
    deadline: float,
    rulings: Rulings,
    narrator: Narrator,
    view_of: Callable[[str], View | None],
) -> Picked:
    """Pick from one phase's rows.

    With no view, as for a phase not yet open, answers are read but not judged.
    """
    # The sort is stable, so equal times keep the order of the rows.
    rows = frame_of(sorted(submissions, key=lambda submission: submission.sent or 0))
    rows["admission"] = admissions(rows, deadline, rulings)
    admitted = rows["whole"][rows["admission"].isin(ADMITTED)]
    answers = answers_of(admitted, narrator, lambda row: view_of(row.player))
    answers["is_after_final"] = are_after_final(answers)

    writer = _ReceiptWriter(narrator)
    for row, admission in _lines(rows, "whole", "admission"):
        writer.tell(row, notice_of(row, admission, deadline))
    writer.note_errors(admitted, answers)
    writer.take(answers[answers["stands"] & ~answers["is_after_final"]])
    writer.settle_moves(view_of)
    writer.give_fates(admitted)
    return _in_seat_order(writer.picked, dict(_lines(rows, "id", "player")))


def _lines(frame: pd.DataFrame, *columns: str) -> Iterator[Any]:
    return zip(*(frame[column].tolist() for column in columns), strict=True)


def _in_seat_order(picked: Picked, senders: Mapping[str, str]) -> Picked:
    seat_of = list(picked.receipts).index
    fates = sorted(picked.fates.items(), key=lambda fate: seat_of(senders[fate[0]]))
    problems = sorted(picked.problems, key=lambda problem: seat_of(problem.player))
    return Picked(picked.receipts, dict(fates), problems)


class _ReceiptWriter:
    """Turns what the frames show into receipts, fates and problems."""

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self.picked = Picked.from_no_rows(narrator.roster.ids)
        # The row whose answer stands, by player and question.
        self.sources: dict[tuple[str, str], Submission] = {}
        self.complaints: defaultdict[str, list[Remark]] = defaultdict(list)
        # The ids of the rows on which the game's code failed.
        self.failed: set[str] = set()

    def tell(self, row: Submission, notice: Notice) -> None:
        if notice.fate:
            self.picked.fates[row.id] = notice.fate
        if notice.to_player:
            self.picked.receipts[row.player].remarks.append(Remark(row.sent, notice.to_player))
        if notice.to_host:
            who = f"{self.narrator.roster.names[row.player]}, {row.label}: "
            message = advice(who, notice.to_host, ".")
            self.picked.problems.append(Problem(row.row, message, notice.is_urgent, row.player))

    def note_errors(self, admitted: Iterable[Submission], answers: pd.DataFrame) -> None:
        for row in admitted:
            for key, why in row.unread.items():
                self.complaints[row.id].append(Remark(row.sent, why, key))
        # Wording a near miss is slow, so it is done once for all who typed the same.
        reasons: dict[object, list[str]] = {}
        lines = _lines(answers, "whole", "key", "typed", "answer", "is_after_final")
        for row, key, typed, answer, is_after_final in lines:
            if is_after_final:
                self.complaints[row.id].append(Remark(row.sent, "the first answer is final", key))
                continue
            if typed not in reasons:
                reasons[typed] = self.first_reasons(answer)
            for why in reasons[typed]:
                self.complaints[row.id].append(Remark(row.sent, why, key, answer.stands))
            if answer.errors and isinstance(answer.errors[0], GameFault):
                self.failed.add(row.id)

    def first_reasons(self, answer: Answer) -> list[str]:
        reasons: list[str] = []
        for error in answer.errors:
            if len(reasons) >= _MOST_REASONS:
                break
            why = self.narrator.reason(error)
            if why not in reasons:
                reasons.append(why)
        return reasons

    def take(self, standing: pd.DataFrame) -> None:
        """An answer that is only sent again keeps its place in the order."""
        places = dict(_lines(latest(changes(standing)), "question", "place"))
        lines = _lines(latest(standing), "whole", "key", "question", "answer")
        for row, key, question, answer in lines:
            receipt = self.picked.receipts[row.player]
            self.sources[row.player, key] = row
            if not answer.is_withdrawal:
                receipt.answered[key] = places[question]
            if answer.value is not None:
                receipt.move[key] = answer.value

    def settle_moves(self, view_of: Callable[[str], View | None]) -> None:
        """Drop the parts that clash, and put the rest in the order of the questions."""
        game = self.narrator.game
        for player, receipt in self.picked.receipts.items():
            move = receipt.move
            if move and (view := view_of(player)):
                drop_clashes(game, view, move, partial(self.refuse_clash, player))
            receipt.move = {key: move[key] for key in game.questions_by_key if key in move}

    def refuse_clash(self, player: str, key: str, error: BadAnswer) -> None:
        row = self.sources.pop((player, key))
        del self.picked.receipts[player].answered[key]
        self.complaints[row.id].append(Remark(row.sent, self.narrator.reason(error), key))

    def give_fates(self, admitted: Iterable[Submission]) -> None:
        standing = {row.id for row in self.sources.values()}
        for row in admitted:
            receipt, complaints = self.picked.receipts[row.player], self.complaints[row.id]
            counts = row.id in standing or not (row.cells or row.unread)
            if_not_counted = REFUSED if complaints else REPLACED
            worded = list(map(_to_host, complaints))
            self.picked.fates[row.id] = "; ".join([COUNTS if counts else if_not_counted, *worded])
            receipt.heard = True
            receipt.remarks += complaints
            for complaint in worded:
                self.tell(row, Notice(to_host=complaint, is_urgent=row.id in self.failed))


def _to_host(complaint: Remark) -> str:
    verdict = "counts in part" if complaint.in_part else "was refused"
    return f"{part_name(complaint.question)} {verdict}: {complaint.text}"
