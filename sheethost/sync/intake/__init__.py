"""Sorting a DataFrame of responses into players' rows not seen before, and rows that prove nobody.

Importing this loads pandas, so only a command that reads responses does.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sheethost.engine.game import Game
from sheethost.sync.intake import table
from sheethost.sync.intake.strangers import stranger_problems
from sheethost.sync.intake.successors import Successors, match_with_vanished
from sheethost.sync.senders import Senders
from sheethost.sync.submissions import Problem, Submission


@dataclass
class Intake:
    """`places` gives each player's row that is there its present number, by id.

    `strangers` is bounded however much junk there is.
    """

    new: list[Submission]
    places: dict[str, int]
    successors: Successors
    strangers: list[Problem]


def take_in(
    frame: pd.DataFrame,
    game: Game[Any],
    senders: Senders,
    known: Mapping[str, Submission],
    schedule: table.Schedule,
) -> Intake:
    """Find whose each row is, its phase and its id, and set the known ones apart."""
    if frame.empty:
        return Intake([], {}, Successors(), [])
    placed = table.placed(frame, senders, schedule)
    is_proven = placed["sender"] != ""
    rows = table.identified(placed[is_proven], game)
    places = dict(zip(rows["id"], rows["row"], strict=True))
    new = table.submissions(rows[~rows["id"].isin(known.keys())], schedule)
    vanished = [old for old in known.values() if old.id not in places and not old.by_host]
    successors = match_with_vanished(new, vanished)
    for copy, original in successors.resaved.items():
        places[original] = places.pop(copy)
    new = [row for row in new if row.id not in successors.resaved]
    strangers = stranger_problems(placed[~is_proven], senders, schedule)
    return Intake(new, places, successors, strangers)
