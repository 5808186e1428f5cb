"""What requests do to a tab's cells, once they have been checked. None of it can fail."""

from itertools import groupby

from .masks import merge

COMPUTED = ("effectiveValue", "formattedValue", "effectiveFormat", "hyperlink")
_EMPTY = {}
_VALUE = "userEnteredValue"
_VALUE_AND_RUNS = {_VALUE: None, "textFormatRuns": None}


def put(cells, place, cell):
    if cell:
        cells[place] = cell
    else:
        cells.pop(place, None)


def used(cells, box):
    top, bottom, left, right = box
    if (bottom - top) * (right - left) < len(cells):
        return [place for place in box.places() if place in cells]
    return [place for place in cells if top <= place[0] < bottom and left <= place[1] < right]


def crop(cells, box):
    for place in cells.keys() - used(cells, box):
        del cells[place]


def _changed(old, new, mask):
    cell = merge(old, new, mask)
    if _VALUE in new and mask and "textFormatRuns" not in mask:
        cell.pop("textFormatRuns", None)
    return {name: item for name, item in cell.items() if item and name not in COMPUTED}


def _is_untouched(cell, mask):
    """Whether clearing the masked fields leaves the cell as it is."""
    return mask is not None and mask.keys().isdisjoint(cell)


def write(cells, box, rows, mask):
    """Rows of cells, from the box's corner."""
    sets_value = mask is not None and mask.get(_VALUE, ()) is None
    for row, data in enumerate(rows, box.top):
        for column, cell in enumerate(data.get("values", ()), box.left):
            old = cells.get((row, column), _EMPTY)
            # The usual case: one plain value takes the place of another.
            if sets_value and len(cell) == 1 and cell.get(_VALUE) and old.keys() <= {_VALUE}:
                cells[row, column] = cell
            elif cell or not _is_untouched(old, mask):
                put(cells, (row, column), _changed(old, cell, mask))


def write_over(cells, box, rows, mask):
    """The same, and the masked fields are cleared in the rest of the box."""
    write(cells, box, rows, mask)
    lengths = {row: len(data.get("values", ())) for row, data in enumerate(rows, box.top)}
    for row, column in used(cells, box):
        old = cells[row, column]
        if column - box.left >= lengths.get(row, 0) and not _is_untouched(old, mask):
            put(cells, (row, column), _changed(old, _EMPTY, mask))


def fill(cells, box, cell, mask):
    """Neighbours that are alike share one cell, which is worked out once."""
    fresh = _changed(_EMPTY, cell, mask)
    places = box.places() if fresh else used(cells, box)
    news = []
    for old, run in groupby(map(cells.get, places)):
        news += [_changed(old, cell, mask) if old else fresh] * len(list(run))
    cells.update(zip(places, news, strict=True))
    if not all(news):
        for place in places:
            put(cells, place, cells[place])


def cover(cells, merges):
    """A merge keeps only the value of its first cell."""
    for box in merges:
        for place in box.places()[1:]:
            old = cells.get(place, _EMPTY)
            if _VALUE in old or "textFormatRuns" in old:
                put(cells, place, _changed(old, _EMPTY, _VALUE_AND_RUNS))
