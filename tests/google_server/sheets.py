"""Sheets v4: creating a spreadsheet and reading its structure."""

import json
import struct
from functools import cache, lru_cache

from . import cells
from .discovery import checker, field_mask
from .errors import ApiError, NotModelled
from .grid import Book
from .masks import Finished, pick, without_defaults

WHITE = {"red": 1, "green": 1, "blue": 1}
DEFAULT_FORMAT = {
    "backgroundColor": WHITE,
    "padding": {"top": 2, "right": 3, "bottom": 2, "left": 3},
    "verticalAlignment": "BOTTOM",
    "wrapStrategy": "OVERFLOW_CELL",
    "textFormat": {
        "foregroundColor": {},
        "fontFamily": "arial,sans,sans-serif",
        "fontSize": 10,
        **dict.fromkeys(("bold", "italic", "strikethrough", "underline"), False),
        "foregroundColorStyle": {"rgbColor": {}},
    },
    "backgroundColorStyle": {"rgbColor": WHITE},
}
THEME_COLOURS = {
    "TEXT": (0, 0, 0),
    "BACKGROUND": (1, 1, 1),
    "ACCENT1": (0.25882354, 0.52156866, 0.95686275),
    "ACCENT2": (0.91764706, 0.2627451, 0.20784314),
    "ACCENT3": (0.9843137, 0.7372549, 0.015686275),
    "ACCENT4": (0.20392157, 0.65882355, 0.3254902),
    "ACCENT5": (1, 0.42745098, 0.003921569),
    "ACCENT6": (0.27450982, 0.7411765, 0.7764706),
    "LINK": (0.06666667, 0.33333334, 0.8),
}
THEME = {
    "primaryFontFamily": "Arial",
    "themeColors": [
        {
            "colorType": name,
            "color": {"rgbColor": without_defaults(dict(zip(WHITE, parts, strict=True)))},
        }
        for name, parts in THEME_COLOURS.items()
    ],
}
VALUES = {"effectiveValue", "formattedValue"}
EDGES = ("startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex")


def _stored(colour):
    """Google keeps eight bits of each part, rounding down."""
    return without_defaults(
        {name: _single(int(part * 255 + 1e-4) / 255) for name, part in colour.items()}
    )


@cache
def _single(number):
    """The shortest decimal that is the same 32-bit float."""
    candidates = (
        float(f"{struct.unpack('f', struct.pack('f', number))[0]:.{digits}g}")
        for digits in range(1, 10)
    )
    return next(
        short for short in candidates if struct.pack("f", short) == struct.pack("f", number)
    )


def with_styles(value):
    """Google reports each colour twice: plain, and as a style."""
    shown = {
        name: with_styles(item) if isinstance(item, dict) else item for name, item in value.items()
    }
    for name in ("backgroundColor", "foregroundColor", "tabColor"):
        if colour := value.get(name + "Style", {}).get("rgbColor", value.get(name)):
            shown |= {name: _stored(colour), name + "Style": {"rgbColor": _stored(colour)}}
        elif value.get(name + "Style") == {}:
            del shown[name + "Style"]
    return shown


def tab_properties(book, tab):
    index = [other.id for other in book.tabs].index(tab.id)
    return with_styles(without_defaults(tab.properties)) | {
        "sheetId": tab.id,
        "index": index,
        "sheetType": "GRID",
    }


def _cell_data(book, tab, cell, has_formats):
    data = with_styles(cell) if has_formats else {}
    if (value := cells.worth(tab, cell)) != "":
        data["effectiveValue"] = {cells.KINDS[type(value)]: value}
        data["formattedValue"] = cells.shown(tab, cell, book.locale)
    if "userEnteredFormat" in data:
        data["effectiveFormat"] = DEFAULT_FORMAT | data["userEnteredFormat"]
    return data | ({"hyperlink": links[0]} if (links := cells.links(cell)) else {})


@lru_cache(maxsize=8192)
def _text_data(text, wanted):
    """Most cells are text, and the same ones are asked for again and again."""
    data = {"effectiveValue": {"stringValue": text}, "formattedValue": text} if text else {}
    data = pick(data, json.loads(wanted))
    checker("sheets", "CellData")(data)
    return Finished(data)


def _grid_data(book, tab, box, mask):
    """Formats and sizes are slow to report, so they are left out unless `mask` asks for them."""
    wanted = _under(mask, "rowData", "values")
    has_formats = wanted is None or not wanted.keys() <= VALUES
    wanted_text = json.dumps(wanted)

    def render(cell):
        if not has_formats and "stringValue" in cell["userEnteredValue"]:
            return _text_data(cell["userEnteredValue"]["stringValue"], wanted_text)
        data = _cell_data(book, tab, cell, has_formats)
        return {name: item for name, item in data.items() if wanted is None or name in wanted}

    def sizes(dimension, start, end, pixels):
        stored = [tab.dimensions.get((dimension, index), {}) for index in range(start, end)]
        return [{"pixelSize": pixels} | without_defaults(item) for item in stored]

    data = without_defaults({"startRow": box.top, "startColumn": box.left})
    if rows := cells.table(tab, box, render, blank=Finished(), with_formats=has_formats):
        data["rowData"] = [_row_data(row) for row in rows]
    if _under(mask, "rowMetadata") != {}:
        data["rowMetadata"] = sizes("ROWS", box.top, box.bottom, 21)
    if _under(mask, "columnMetadata") != {}:
        data["columnMetadata"] = sizes("COLUMNS", box.left, box.right, 100)
    return data


def _row_data(row):
    data = {"values": row} if row else {}
    return Finished(data) if set(map(type, row)) <= {Finished} else data


def _under(mask, *path):
    """The part of a mask below a path: None for everything, and empty for nothing."""
    for name in path:
        mask = None if mask is None else mask.get(name, {})
    return mask


def describe(file, ranges=(), mask=None, with_data=False):
    book, sheets = file.content, []
    asked = [book.a1_range(text) for text in ranges] or [(tab, tab.whole) for tab in book.tabs]
    data_mask = _under(mask, "sheets", "data")
    for tab in book.tabs:
        if not (boxes := [tab.clip(box) for named, box in asked if named is tab]):
            continue
        sheets.append({"properties": tab_properties(book, tab)})
        if tab.merges and _under(mask, "sheets", "merges") != {}:
            owner = {"sheetId": tab.id} if tab.id else {}
            sheets[-1]["merges"] = [
                owner | dict(zip(EDGES, box, strict=True)) for box in tab.merges
            ]
        if with_data:
            sheets[-1]["data"] = [_grid_data(book, tab, box, data_mask) for box in boxes]
    looks = {"defaultFormat": DEFAULT_FORMAT, "spreadsheetTheme": THEME}
    return {
        "spreadsheetId": file.id,
        "properties": looks | book.properties | {"title": file.name},
        "sheets": sheets,
        "spreadsheetUrl": f"https://docs.google.com/spreadsheets/d/{file.id}/edit",
    }


def get(call):
    mask, with_data = None, call.args.get("includeGridData")
    if fields := call.args.get("fields"):
        mask = field_mask("sheets", "Spreadsheet", fields)
        with_data = _under(mask, "sheets", "data") != {}
    return describe(
        call.open("spreadsheet", "reader"), call.args.get("ranges", ()), mask, with_data
    )


def create(call):
    if call.user in call.world.robots:
        raise ApiError(403, "The caller does not have permission")
    if set(call.body) - {"properties"}:
        raise NotModelled("spreadsheets.create with anything but properties")
    book = Book.blank()
    book.properties |= call.body.get("properties", {})
    name = book.properties.pop("title", "Untitled spreadsheet")
    return describe(
        call.world.add_file(name, "spreadsheet", call.user, call.grant.app, content=book)
    )


HANDLERS = {"sheets.spreadsheets.get": get, "sheets.spreadsheets.create": create}
