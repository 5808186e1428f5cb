"""The order of a game's phases, some of which may repeat without limit."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from sheethost.engine.events import ENDED, ENDED_BY_HOST, NEXT_PHASE, SET_UP, Event
from sheethost.engine.text import fold

NUMBER = "#"
_DIGITS = "([1-9][0-9]{0,8})"


class Rank(NamedTuple):
    """Where a phase comes. Ranks sort in the order of play.

    `block` is the place of a phase in the declaration, or of the first in a run of numbered ones.
    `number` is 0 for a phase that has none, and `step` is its place within the run.
    """

    block: int
    number: int
    step: int


class Phases:
    """A game's `phases`, read.

    A name with # is numbered from 1, and neighbours with # repeat in turn.
    So ("deal", "ask-#", "vote-#") is deal, ask-1, vote-1, ask-2 and so on. Play only moves forward.
    """

    def __init__(self, declared: Sequence[str]) -> None:
        self.declared = tuple(declared)
        self.is_open_ended = any(NUMBER in name for name in declared)
        self._blocks: list[list[str]] = []
        for name in declared:
            if NUMBER in name and self._blocks and NUMBER in self._blocks[-1][0]:
                self._blocks[-1].append(name)
            else:
                self._blocks.append([name])
        self._ranks = {SET_UP: Rank(-1, 0, 0)}
        self._unnumbered: dict[str, Rank] = {}
        for block, names in enumerate(self._blocks):
            for step, name in enumerate(names):
                self._unnumbered[name] = Rank(block, 0, step)
                if NUMBER not in name:
                    self._ranks[name] = Rank(block, 0, step)

    def __contains__(self, phase: object) -> bool:
        return isinstance(phase, str) and phase != SET_UP and self._find(phase) is not None

    def __str__(self) -> str:
        """The phases for a message, such as `ask-1, vote-1, ask-2 and so on`."""
        parts = []
        for names in self._blocks:
            parts += [name.replace(NUMBER, "1") for name in names]
            if NUMBER in names[0]:
                parts.append(f"{names[0].replace(NUMBER, '2')} and so on")
        return ", ".join(parts)

    def rank(self, phase: str) -> Rank:
        """Where a phase of this game, or the set-up, comes in the order of play."""
        rank = self._find(phase)
        if rank is None:
            raise ValueError(f"{phase!r} is not one of the phases {self}")
        return rank

    def in_order(self, phases: Iterable[str]) -> list[str]:
        """Those phases, each once, in the order of play."""
        return sorted(set(phases), key=self.rank)

    def named(self, text: str) -> str | None:
        """The phase that somebody typed. Case, spacing and hyphens do not matter."""
        typed = plain_phase(text)
        for name in self.declared:
            found = re.fullmatch(_pattern(plain_phase(name)), typed)
            if found:
                return name.replace(NUMBER, found[1]) if NUMBER in name else name
        return None

    def following(self, phase: str) -> str | None:
        """What comes after a phase or the set-up unless the rules choose otherwise.

        None is the end.
        """
        block, number, step = self.rank(phase)
        if number:
            laps, step = divmod(step + 1, len(self._blocks[block]))
            return self._blocks[block][step].replace(NUMBER, str(number + laps))
        if block + 1 == len(self._blocks):
            return None
        return self._blocks[block + 1][0].replace(NUMBER, "1")

    def planned_from(self, phase: str | None) -> list[str]:
        """That phase and all that are due to follow it.

        With no end in sight, it is that one alone.
        """
        planned = []
        while phase:
            planned.append(phase)
            phase = None if self.is_open_ended else self.following(phase)
        return planned

    def ahead(self, phase: str, wanted: str) -> str:
        """The later phase that `wanted` means. With # it is the next phase of that name."""
        here = self.rank(phase)
        if NUMBER in wanted and wanted in self._unnumbered:
            block, _, step = self._unnumbered[wanted]
            number = here.number + (step <= here.step) if block == here.block else 1
            wanted = wanted.replace(NUMBER, str(number))
        if self.rank(wanted) <= here:
            raise ValueError(f"play only moves forward, and {wanted} does not come after {phase}")
        return wanted

    def after(self, phase: str, events: Sequence[Event]) -> str | None:
        """The phase that opened when `phase` closed with these events, or None if the match ended.

        An event that changes the course of play is always its phase's last.
        """
        kind = events[-1].kind if events else ""
        if kind == NEXT_PHASE:
            return str(events[-1].data["phase"])
        return None if kind in (ENDED, ENDED_BY_HOST) else self.following(phase)

    def _find(self, phase: str) -> Rank | None:
        if phase not in self._ranks:
            for name, rank in self._unnumbered.items():
                found = re.fullmatch(_pattern(name), phase) if NUMBER in name else None
                if found:
                    self._ranks[phase] = rank._replace(number=int(found[1]))
        return self._ranks.get(phase)


@cache
def read_phases(declared: tuple[str, ...]) -> Phases:
    """One shared reading of each declaration, since it remembers the names that it has ranked."""
    return Phases(declared)


def is_among(phase: str | None, declared: Collection[str]) -> bool:
    """Whether a phase is one of these, where `vote-#` stands for every vote."""
    if phase is None:
        return False
    if phase in declared:
        return True
    return NUMBER in "".join(declared) and any(_is_numbered_as(phase, name) for name in declared)


def _is_numbered_as(phase: str, name: str) -> bool:
    return NUMBER in name and re.fullmatch(_pattern(name), phase) is not None


def plain_phase(text: str) -> str:
    """The form in which the names of phases are compared."""
    return fold(text).replace("-", "").replace("_", "")


@cache
def _pattern(name: str) -> str:
    return _DIGITS.join(map(re.escape, name.split(NUMBER)))
