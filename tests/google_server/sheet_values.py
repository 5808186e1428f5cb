"""Sheets v4: spreadsheets.values."""

from . import cell_changes, cells
from .errors import NotModelled, invalid
from .grid import Box


def _read(book, text, args):
    tab, box = book.a1_range(text)
    box, major = tab.clip(box), "COLUMNS" if args.get("majorDimension") == "COLUMNS" else "ROWS"
    how = args.get("valueRenderOption", "FORMATTED_VALUE"), args.get("dateTimeRenderOption")
    rows = cells.table(
        tab, box, lambda cell: cells.rendered(tab, cell, book.locale, *how), "", major == "COLUMNS"
    )
    return {"range": tab.name(box), "majorDimension": major} | ({"values": rows} if rows else {})


def get(call):
    return _read(call.open("spreadsheet", "reader").content, call.args["range"], call.args)


def batch_get(call):
    file = call.open("spreadsheet", "reader")
    ranges = [_read(file.content, text, call.args) for text in call.args.get("ranges", ())]
    return {"spreadsheetId": file.id} | ({"valueRanges": ranges} if ranges else {})


def _counts(places):
    rows, columns = (
        {(tab, row) for tab, row, _ in places},
        {(tab, column) for tab, _, column in places},
    )
    return {"Rows": len(rows), "Columns": len(columns), "Cells": len(places)} if places else {}


def _write(file_id, book, text, given, options):
    """The reply, and each tab id, row and column written."""
    if options.get("valueInputOption") not in ("RAW", "USER_ENTERED"):
        raise invalid("'valueInputOption' is required but not specified")
    if options.get("includeValuesInResponse"):
        raise NotModelled("includeValuesInResponse")
    tab, box = book.a1_range(text)
    tab.clip(box)
    is_anchor = ":" not in text.rpartition("!")[2]
    written = []
    for major, line in enumerate(given.get("values", ())):
        for minor, value in enumerate(line):
            down, across = (
                (minor, major) if given.get("majorDimension") == "COLUMNS" else (major, minor)
            )
            place = box.top + down, box.left + across
            if not is_anchor and not box.holds(place):
                raise invalid(
                    f"Requested writing within range [{text}], but tried writing outside it"
                )
            if value is not None:
                old, raw = tab.cells.get(place, {}), options["valueInputOption"] == "RAW"
                tab.put(
                    place,
                    cells.with_value(old, value) if raw else cells.typed(old, value, book.locale),
                )
                written.append((tab.id, *place))
    rows, columns = {row for _, row, _ in written}, {column for *_, column in written}
    box = Box(box.top, max(rows, default=box.top) + 1, box.left, max(columns, default=box.left) + 1)
    tab.grow(box.bottom, box.right)
    counts = {f"updated{what}": count for what, count in _counts(written).items()}
    return {"spreadsheetId": file_id, "updatedRange": tab.name(box)} | counts, written


def _clear(book, text):
    tab, box = book.a1_range(text)
    box = tab.clip(box)
    for place in cell_changes.used(before := tab.cells, box):
        tab.put(place, cells.with_value(before[place], ""))
    return tab.name(box)


def _atomic(change):
    def handler(call):
        file = call.open("spreadsheet", "writer")
        book = file.content.copy()
        reply = change(call, file.id, book)
        file.content, file.modified = book, call.world.now
        return {"spreadsheetId": file.id} | reply

    return handler


@_atomic
def update(call, file_id, book):
    return _write(file_id, book, call.args["range"], call.body, call.args)[0]


@_atomic
def batch_update(call, file_id, book):
    results = [
        _write(file_id, book, data.get("range", ""), data, call.body)
        for data in call.body.get("data", ())
    ]
    places = {place for _, written in results for place in written}
    totals = {f"totalUpdated{what}": count for what, count in _counts(places).items()}
    tabs = {tab for tab, *_ in places}
    return totals | {"totalUpdatedSheets": len(tabs), "responses": [reply for reply, _ in results]}


@_atomic
def clear(call, file_id, book):
    return {"clearedRange": _clear(book, call.args["range"])}


@_atomic
def batch_clear(call, file_id, book):
    return {"clearedRanges": [_clear(book, text) for text in call.body.get("ranges", ())]}


HANDLERS = {
    "sheets.spreadsheets.values.get": get,
    "sheets.spreadsheets.values.batchGet": batch_get,
    "sheets.spreadsheets.values.update": update,
    "sheets.spreadsheets.values.batchUpdate": batch_update,
    "sheets.spreadsheets.values.clear": clear,
    "sheets.spreadsheets.values.batchClear": batch_clear,
}
