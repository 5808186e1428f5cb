"""What became of a phase's rows: each row's fate, and each player's receipt."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sheethost.engine.questions import Move
from sheethost.sync.submissions import Problem

COUNTS = "counts"
REFUSED = "refused"
REPLACED = "replaced by later answers"
LATE = "late"
VOIDED = "voided by the host"
WAITING = "waits for the host's ruling"


class Remark(NamedTuple):
    """Something that a player should know about one of their own rows.

    With a `question`'s key, `text` is why that answer was refused, or counts only `in_part`.
    """

    sent: float | None
    text: str
    question: str = ""
    in_part: bool = False


@dataclass
class Receipt:
    """What became of one player's rows for a phase.

    `heard` is whether any row of theirs was read, even one that left nothing standing. `answered`
    maps each question with a valid answer, even a "no", to that answer's place among all rows.
    """

    move: Move = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    heard: bool = False
    answered: dict[str, int] = field(default_factory=dict)


@dataclass
class Picked:
    """One phase's receipts by player, each row's fate by id, and what the host should look at."""

    receipts: dict[str, Receipt]
    fates: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def from_no_rows(cls, players: Iterable[str]) -> "Picked":
        """An empty receipt for each player."""
        return cls({player: Receipt() for player in players})

    @property
    def moves(self) -> dict[str, Move]:
        return {player: receipt.move for player, receipt in self.receipts.items() if receipt.move}

    @property
    def order(self) -> dict[str, list[str]]:
        """For each question, the players whose answer counts, in the order of those answers."""
        arrivals = []
        for player, receipt in self.receipts.items():
            arrivals += [(receipt.answered[key], player, key) for key in receipt.move]
        order: dict[str, list[str]] = {}
        for _, player, key in sorted(arrivals):
            order.setdefault(key, []).append(player)
        return order


class Rulings(NamedTuple):
    """The ids of the rows that the host has ruled on."""

    accepted: Collection[str]
    voided: Collection[str]
