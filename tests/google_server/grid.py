"""A spreadsheet's tabs, and the two ways to name a range in them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from . import cell_changes
from .deferred import Deferred
from .errors import invalid

CORNER = r"\$?([A-Za-z]{0,3})\$?(\d*)"
A1 = re.compile(f"{CORNER}(?::{CORNER})?")


def letters(column):
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def column_number(text):
    return 26 * (column_number(text[:-1]) + 1) + ord(text[-1].upper()) - 65 if text else -1


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Box(NamedTuple):
    """Rows top to bottom and columns left to right, ends excluded."""

    top: int
    bottom: int
    left: int
    right: int

    def holds(self, place):
        return self.top <= place[0] < self.bottom and self.left <= place[1] < self.right

    def within(self, other):
        return (
            other.top <= self.top
            and self.bottom <= other.bottom
            and other.left <= self.left
            and self.right <= other.right
        )

    def overlaps(self, other):
        return (
            self.top < other.bottom
            and other.top < self.bottom
            and self.left < other.right
            and other.left < self.right
        )

    def places(self):
        return _places(self)


@lru_cache(maxsize=4096)
def _places(box):
    return tuple(product(range(box.top, box.bottom), range(box.left, box.right)))


@dataclass
class Tab:
    """Cells are replaced and never changed in place, so a copy of a tab can share them.

    `_entered` has had only the changes that can alter a value, so text is read without formatting.
    """

    properties: dict
    merges: tuple = ()
    filtered: bool = False
    _cells: Deferred = field(default_factory=Deferred)
    _entered: Deferred = field(default_factory=Deferred)
    _dimensions: Deferred = field(default_factory=Deferred)

    @classmethod
    def new(cls, sheet_id, title):
        return cls(
            {
                "sheetId": sheet_id,
                "title": title,
                "gridProperties": {"rowCount": 1000, "columnCount": 26},
            }
        )

    @property
    def id(self):
        return self.properties["sheetId"]

    @property
    def title(self):
        return self.properties["title"]

    @property
    def grid(self):
        return self.properties["gridProperties"]

    @property
    def whole(self):
        grid = self.grid
        return Box(0, grid["rowCount"], 0, grid["columnCount"])

    @property
    def cells(self):
        return self._cells.result()

    @property
    def entered(self):
        """The cells, of which only `userEnteredValue` is up to date."""
        return self._entered.result()

    @property
    def dimensions(self):
        return self._dimensions.result()

    def copy(self):
        _, *shared = vars(self).values()
        return Tab(dict(self.properties), *shared)

    def settle(self):
        """Work everything out now, so that no copy has to."""
        for deferred in (self._cells, self._entered, self._dimensions):
            deferred.result()

    def change(self, change, *arguments, alters_values=True):
        """Have one of `cell_changes` made."""
        self._cells = self._cells.then(change, *arguments)
        if alters_values:
            self._entered = self._entered.then(change, *arguments)

    def change_dimensions(self, change, *arguments):
        self._dimensions = self._dimensions.then(change, *arguments)

    def grow(self, rows, columns):
        size = {
            "rowCount": max(rows, self.whole.bottom),
            "columnCount": max(columns, self.whole.right),
        }
        self.properties = self.properties | {"gridProperties": self.grid | size}

    def put(self, place, cell):
        self.change(cell_changes.put, place, cell)

    def first_free_row(self):
        filled = (row for (row, _), cell in self.entered.items() if "userEnteredValue" in cell)
        return 1 + max(filled, default=-1)

    def name(self, box):
        plain = re.fullmatch(r"[A-Za-z_]\w*", self.title, re.ASCII) and not re.fullmatch(
            r"[A-Za-z]{1,3}\d+", self.title
        )
        title = self.title if plain else "'" + self.title.replace("'", "''") + "'"
        first, last = f"{letters(box.left)}{box.top + 1}", f"{letters(box.right - 1)}{box.bottom}"
        return f"{title}!{first}" if first == last else f"{title}!{first}:{last}"

    def past_the_grid(self, box):
        limits = f"Max rows: {self.whole.bottom}, max columns: {self.whole.right}"
        return invalid(f"Range ({self.name(box)}) exceeds grid limits. {limits}")

    def clip(self, box):
        if not self.whole.holds((box.top, box.left)):
            raise self.past_the_grid(box)
        return box._replace(
            bottom=min(box.bottom, self.whole.bottom), right=min(box.right, self.whole.right)
        )


@dataclass
class Book:
    tabs: list
    properties: dict

    @classmethod
    def blank(cls):
        return cls(
            [Tab.new(0, "Sheet1")],
            {"locale": "en_US", "autoRecalc": "ON_CHANGE", "timeZone": "Etc/GMT"},
        )

    @property
    def locale(self):
        return self.properties["locale"]

    def copy(self):
        tabs = [tab.copy() for tab in self.tabs]
        return Book(tabs, dict(self.properties))

    def titled(self, title):
        return next((tab for tab in self.tabs if tab.title.lower() == title.lower()), None)

    def tab(self, sheet_id):
        for tab in self.tabs:
            if tab.properties["sheetId"] == sheet_id:
                return tab
        raise invalid(f"No grid with id: {sheet_id}")

    def grid_range(self, given):
        tab = self.tab(given.get("sheetId", 0))
        grid = tab.grid
        rows, columns = grid["rowCount"], grid["columnCount"]
        top, bottom = given.get("startRowIndex", 0), given.get("endRowIndex", rows)
        left, right = given.get("startColumnIndex", 0), given.get("endColumnIndex", columns)
        box = Box(top, bottom, left, right)
        if min(box) < 0:
            raise invalid("GridRange indexes must be >= 0")
        if bottom > rows or right > columns:
            raise tab.past_the_grid(box)
        if bottom < top or right < left:
            raise invalid("A range's end cannot be before its start.")
        return tab, box

    def a1_range(self, text):
        """The tab and box of an A1 range. The box may reach past the grid."""
        if quoted := re.fullmatch(r"'((?:[^']|'')+)'(?:!(.+))?", text, re.DOTALL):
            tab, cells = self.titled(quoted[1].replace("''", "'")), quoted[2]
        elif "!" in text:
            title, _, cells = text.rpartition("!")
            tab = self.titled(title)
        elif A1.fullmatch(text) and re.search(r"[\d:]", text):
            tab, cells = next(tab for tab in self.tabs if not tab.properties.get("hidden")), text
        else:
            tab, cells = self.titled(text), None
        box = tab and (_a1_box(cells, tab.whole) if cells else tab.whole)
        if not box:
            raise invalid(f"Unable to parse range: {text}")
        return tab, box


def _a1_box(text, whole):
    if not (found := A1.fullmatch(text)):
        return None
    left, top, right, bottom = found.groups()
    if right is None:
        right, bottom = (left, top) if left and top else ("", "")
    if not (left or top) or not (right or bottom) or int(top or 1) < 1 or int(bottom or 1) < 1:
        return None
    rows = sorted([int(top or 1), int(bottom or max(whole.bottom, int(top or 1)))])
    columns = sorted(
        [column_number(left or "A"), column_number(right) if right else whole.right - 1]
    )
    return Box(rows[0] - 1, rows[1], columns[0], columns[1] + 1)
