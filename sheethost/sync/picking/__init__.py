"""Which answers count: for each part of a move, the latest valid one that came on time.

For a question that is `final`, it is the first. Importing this loads pandas.
"""

from collections.abc import Callable, Iterable, Mapping

from sheethost.engine.events import View
from sheethost.engine.narrator import Narrator
from sheethost.sync.picking.lateness import ADMITTED, admissions, frame_of
from sheethost.sync.picking.latest import answers_of, are_after_final
from sheethost.sync.picking.notices import notice_of
from sheethost.sync.picking.receipt_writer import ReceiptWriter
from sheethost.sync.receipts import Picked, Rulings
from sheethost.sync.submissions import Submission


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
    in_time_order = sorted(submissions, key=lambda submission: submission.sent or 0)
    rows = frame_of(in_time_order)
    admission = admissions(rows, deadline, rulings)
    admitted = rows["whole"][admission.isin(ADMITTED)]
    answers = answers_of(admitted, narrator, lambda row: view_of(row.player))
    is_after_final = are_after_final(answers)

    writer = ReceiptWriter(narrator)
    for row, how in zip(in_time_order, admission, strict=True):
        writer.tell(row, notice_of(row, how, deadline))
    writer.note_errors(admitted, answers, is_after_final)
    writer.take(answers[answers["stands"] & ~is_after_final])
    writer.settle_moves(view_of)
    writer.give_fates(admitted)
    return _in_seat_order(writer.picked, {row.id: row.player for row in in_time_order})


def _in_seat_order(picked: Picked, senders: Mapping[str, str]) -> Picked:
    seat_of = list(picked.receipts).index
    fates = sorted(picked.fates.items(), key=lambda fate: seat_of(senders[fate[0]]))
    problems = sorted(picked.problems, key=lambda problem: seat_of(problem.player))
    return Picked(picked.receipts, dict(fates), problems)
