"""Sheets v4: spreadsheets.batchUpdate. Requests change a copy, which replaces the file only if all succeed."""

from functools import lru_cache
from zoneinfo import ZoneInfo

from . import cell_changes, cells, sheets
from .discovery import field_mask
from .errors import ApiError, NotModelled, invalid
from .grid import Box, Tab, units
from .masks import merge
from .world import number_from


def _mask(schema, request):
    return field_mask("sheets", schema, request.get("fields", ""))


def _need(request, name):
    if name not in request:
        raise invalid(f"{name} must be set.")
    return request[name]


def _check_tab(book, tab):
    title, grid = tab.properties.get("title"), tab.properties.get("gridProperties", {})
    if not title:
        raise invalid("The sheet name cannot be empty.")
    if units(title) > 100:
        raise invalid("The sheet name cannot be greater than 100 characters.")
    if any(other is not tab and other.title.lower() == title.lower() for other in book.tabs):
        raise invalid(f'A sheet with the name "{title}" already exists. Please enter another name.')
    for side in ("row", "column"):
        if grid.get(f"{side}Count", 0) < 1:
            raise invalid(f"You can't delete all the {side}s on the sheet.")
        if grid.get(f"frozen{side.title()}Count", 0) >= grid[f"{side}Count"]:
            raise invalid(f"You can't freeze all visible {side}s on the sheet.")
    if (
        tab.whole.right > 18_278
        or sum(each.whole.bottom * each.whole.right for each in book.tabs) > 10_000_000
    ):
        raise invalid(
            "This action would increase the number of cells in the workbook above the limit of 10000000."
        )
    if all(each.properties.get("hidden") for each in book.tabs):
        raise invalid("You can't hide all the sheets in a document.")


def _crosses_frozen_edge(tab, box):
    rows, columns = tab.grid.get("frozenRowCount", 0), tab.grid.get("frozenColumnCount", 0)
    return box.top < rows < box.bottom or box.left < columns < box.right


def add_sheet(book, request):
    given, taken = dict(request.get("properties", {})), [tab.id for tab in book.tabs]
    index = given.pop("index", len(taken))
    title = given.get("title") or f"Sheet{len(taken) + 1}"
    tab = Tab.new(given.get("sheetId", number_from(title, taken)), title)
    if tab.id in taken:
        raise invalid(f"Sheet with id {tab.id} already exists.")
    if tab.id < 0 or index < 0:
        raise invalid("The sheet id and index must be non-negative.")
    tab.properties |= given | {
        "title": title,
        "gridProperties": tab.grid | given.get("gridProperties", {}),
    }
    book.tabs.insert(index, tab)
    _check_tab(book, tab)
    return {"addSheet": {"properties": sheets.tab_properties(book, tab)}}


def delete_sheet(book, request):
    sheet_id = request.get("sheetId", 0)
    if all(tab.id != sheet_id for tab in book.tabs):
        raise invalid(f"No sheet with id: {sheet_id}")
    book.tabs = [tab for tab in book.tabs if tab.id != sheet_id]
    if all(tab.properties.get("hidden") for tab in book.tabs):
        raise invalid(
            f"You can't remove all the {'visible ' if book.tabs else ''}sheets in a document."
        )


def update_sheet_properties(book, request):
    given, mask = _need(request, "properties"), _mask("SheetProperties", request)
    tab = book.tab(given.get("sheetId", 0))
    before = tab.whole
    tab.properties = merge(tab.properties, given, mask) | {"sheetId": tab.id}
    index = tab.properties.pop("index", 0)
    _check_tab(book, tab)
    if not before.within(kept := tab.whole):
        tab.change(cell_changes.crop, kept)
        tab.merges = tuple(tab.clip(box) for box in tab.merges if box.overlaps(kept))
        tab.change_dimensions(_crop_dimensions, {"ROWS": kept.bottom, "COLUMNS": kept.right})
    if any(_crosses_frozen_edge(tab, box) for box in tab.merges):
        raise invalid("You can't freeze rows or columns which contain only part of a merged cell.")
    if mask is None or "index" in mask:
        # The index counts positions as they were before the move.
        before, after = (
            [other for other in part if other is not tab]
            for part in (book.tabs[:index], book.tabs[index:])
        )
        book.tabs = [*before, tab, *after]


def _crop_dimensions(dimensions, ends):
    for side, index in list(dimensions):
        if index >= ends[side]:
            del dimensions[side, index]


def update_spreadsheet_properties(book, request):
    book.properties = merge(
        book.properties, _need(request, "properties"), _mask("SpreadsheetProperties", request)
    )
    from babel import UnknownLocaleError

    try:
        ZoneInfo(book.properties["timeZone"])
        cells.conventions(book.locale)
    except (KeyError, ValueError, OSError, UnknownLocaleError):
        raise invalid("Unsupported locale or time zone.") from None


def _alters_values(mask):
    return mask is None or "userEnteredValue" in mask


def _check_length(cell):
    for value in cell.get("userEnteredValue", {}).values():
        if type(value) is str:
            cells.check_length(value)


def _write_rows(tab, box, rows, mask, change=cell_changes.write):
    for row, data in enumerate(rows, box.top):
        values = data.get("values", ())
        if values and row >= box.bottom:
            raise invalid(
                f"Attempting to write row: {row}, beyond the last requested row of: {box.bottom - 1}"
            )
        if box.left + len(values) > box.right:
            raise invalid(
                f"Attempting to write column: {box.right}, beyond the last requested column of: {box.right - 1}"
            )
        for cell in filter(None, values):
            _check_length(cell)
    tab.change(change, box, rows, mask, alters_values=_alters_values(mask))


def update_cells(book, request):
    mask, rows = _mask("CellData", request), request.get("rows", ())
    if ("range" in request) == ("start" in request):
        raise invalid("Exactly one of range and start must be set.")
    if "start" in request:
        start = request["start"]
        corner = {
            "startRowIndex": start.get("rowIndex", 0),
            "startColumnIndex": start.get("columnIndex", 0),
        }
        _write_rows(*book.grid_range(corner | {"sheetId": start.get("sheetId", 0)}), rows, mask)
        return
    _write_rows(*book.grid_range(request["range"]), rows, mask, cell_changes.write_over)


def _fill(tab, box, cell, mask):
    if alters_values := _alters_values(mask):
        _check_length(cell)
    tab.change(cell_changes.fill, box, cell, mask, alters_values=alters_values)


def repeat_cell(book, request):
    _fill(
        *book.grid_range(_need(request, "range")),
        request.get("cell", {}),
        _mask("CellData", request),
    )


def set_data_validation(book, request):
    _fill(
        *book.grid_range(_need(request, "range")),
        {"dataValidation": request.get("rule")},
        {"dataValidation": None},
    )


def append_cells(book, request):
    tab, rows = book.tab(request.get("sheetId", 0)), request.get("rows", ())
    top = tab.first_free_row()
    tab.grow(top + len(rows), 0)
    _check_tab(book, tab)
    _write_rows(tab, tab.whole._replace(top=top), rows, _mask("CellData", request))


def append_dimension(book, request):
    tab, length = book.tab(request.get("sheetId", 0)), request.get("length", 0)
    if length < 1:
        raise invalid("length must be positive.")
    down = _need(request, "dimension") == "ROWS"
    tab.grow(tab.whole.bottom + length * down, tab.whole.right + length * (not down))
    _check_tab(book, tab)


def _unmerge(tab, box):
    top, bottom = box.top, box.bottom
    beside = [old for old in tab.merges if old[0] < bottom and top < old[1]]
    if touched := set(filter(box.overlaps, beside)):
        if not all(old.within(box) for old in touched):
            raise invalid("You must select all cells in a merged range to merge or unmerge them.")
        tab.merges = tuple(old for old in tab.merges if old not in touched)


def unmerge_cells(book, request):
    _unmerge(*book.grid_range(_need(request, "range")))


def merge_cells(book, request):
    tab, box = book.grid_range(_need(request, "range"))
    _unmerge(tab, box)
    if tab.filtered:
        raise invalid("You can't merge cells that cross the borders of an existing filter.")
    if _crosses_frozen_edge(tab, box):  # even for MERGE_ROWS, where Google's answer is unknown
        raise invalid("You can't merge frozen and non-frozen rows or columns.")
    merges = _merges_of(box, request.get("mergeType"))
    tab.merges += merges
    tab.change(cell_changes.cover, merges)


@lru_cache(maxsize=4096)
def _merges_of(box, merge_type):
    parts = [box]
    if merge_type == "MERGE_ROWS":
        parts = [Box(row, row + 1, box.left, box.right) for row in range(box.top, box.bottom)]
    elif merge_type == "MERGE_COLUMNS":
        parts = [
            Box(box.top, box.bottom, column, column + 1) for column in range(box.left, box.right)
        ]
    return tuple(part for part in parts if part.places()[1:])


def clear_basic_filter(book, request):
    book.tab(request.get("sheetId", 0)).filtered = False


def update_dimension_properties(book, request):
    given, mask = _need(request, "range"), _mask("DimensionProperties", request)
    side, tab = _need(given, "dimension"), book.tab(given.get("sheetId", 0))
    size = tab.grid["rowCount" if side == "ROWS" else "columnCount"]
    start, end = given.get("startIndex", 0), given.get("endIndex", size)
    if not 0 <= start <= end <= size:
        raise invalid(f"The {side.lower()} {start} to {end} exceed grid limits. Max: {size}")
    tab.change_dimensions(_set_dimensions, side, start, end, _need(request, "properties"), mask)


def _set_dimensions(dimensions, side, start, end, properties, mask):
    for index in range(start, end):
        dimensions[side, index] = merge(dimensions.get((side, index), {}), properties, mask)


REQUESTS = {
    "addSheet": add_sheet,
    "deleteSheet": delete_sheet,
    "updateSheetProperties": update_sheet_properties,
    "updateSpreadsheetProperties": update_spreadsheet_properties,
    "updateCells": update_cells,
    "repeatCell": repeat_cell,
    "setDataValidation": set_data_validation,
    "appendCells": append_cells,
    "appendDimension": append_dimension,
    "clearBasicFilter": clear_basic_filter,
    "mergeCells": merge_cells,
    "unmergeCells": unmerge_cells,
    "updateDimensionProperties": update_dimension_properties,
}


def run_requests(target, requests, known):
    """Apply a Sheets or Forms batch in order, naming the request that fails."""
    if not requests:
        raise invalid("Must specify at least one request.")
    replies = []
    for index, request in enumerate(requests):
        if not request:
            raise invalid(f"Invalid requests[{index}]: No request set.")
        [(kind, details)] = request.items()
        if kind not in known:
            raise NotModelled(f"the batch request {kind}")
        try:
            replies.append(known[kind](target, details) or {})
        except ApiError as error:
            raise invalid(f"Invalid requests[{index}].{kind}: {error.message}") from None
    return replies


def batch_update(call):
    file, body = call.open("spreadsheet", "writer"), call.body
    requests = body.get("requests")
    if overlap := call.switches.overlaps.pop(file.id, None):
        run_requests(overlap.earlier, requests, REQUESTS)
        book = file.content.copy()
        replies = run_requests(book, requests, overlap.merging(REQUESTS))
    else:
        book, replies = body.applied(
            file.content, lambda copy: run_requests(copy, requests, REQUESTS)
        )
    reply = {"spreadsheetId": file.id, "replies": replies}
    book.properties = dict(book.properties)
    file.name = book.properties.pop("title", file.name)
    file.content, file.modified = book, call.world.now
    if body.get("includeSpreadsheetInResponse"):
        ranges, with_data = body.get("responseRanges", ()), body.get("responseIncludeGridData")
        reply["updatedSpreadsheet"] = sheets.describe(file, ranges, with_data=with_data)
    return reply


HANDLERS = {"sheets.spreadsheets.batchUpdate": batch_update}
