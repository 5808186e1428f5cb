"""What a cell holds when typed in, what it is worth, and how it is shown."""

import ast
import operator
import re
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from .errors import invalid
from .grid import column_number, units

EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
DATE_TYPES = ("DATE", "TIME", "DATE_TIME")
KINDS = {str: "stringValue", bool: "boolValue", int: "numberValue", float: "numberValue"}


@cache
def conventions(locale):
    """A locale's date pattern, time pattern, decimal sign and grouping sign."""
    if locale == "en_US":
        return "m/d/yyyy", "h:mm:ss", ".", ","
    from babel import Locale, numbers

    date = re.sub("y+", "yyyy", Locale.parse(locale).date_formats["short"].pattern.lower())
    return date, "hh:mm:ss", numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)


def serial(moment, zone):
    return (moment.astimezone(ZoneInfo(zone)).replace(tzinfo=UTC) - EPOCH) / timedelta(days=1)


def check_length(text):
    if len(text) > 25_000 and units(text) > 50_000:
        raise invalid(
            "Your input contains more than the maximum of 50000 characters in a single cell."
        )


def number_format(cell):
    return cell.get("userEnteredFormat", {}).get("numberFormat", {})


def with_value(cell, value, shape=None, kind=None):
    cell = {
        name: item
        for name, item in cell.items()
        if name not in ("userEnteredValue", "textFormatRuns")
    }
    if type(value) not in KINDS:
        raise invalid(f"Invalid values: {value!r:.80} is not text, a number or a boolean.")
    if isinstance(value, str):
        check_length(value)
    if value != "":
        cell["userEnteredValue"] = {kind or KINDS[type(value)]: value}
    if shape:
        cell["userEnteredFormat"] = cell.get("userEnteredFormat", {}) | {"numberFormat": shape}
    return cell


def typed(cell, text, locale):
    """The cell after a person types in it, which is also what USER_ENTERED does."""
    if not isinstance(text, str) or number_format(cell).get("type") == "TEXT":
        return with_value(cell, text)
    if text.startswith("'"):
        return with_value(cell, text[1:])
    if len(text) > 1 and text[0] == "=":
        return with_value(cell, text, kind="formulaValue")
    if text.upper() in ("TRUE", "FALSE"):
        return with_value(cell, text.upper() == "TRUE")
    return with_value(
        cell, *(_typed_number(text.strip(), locale) or _typed_date(text.strip(), locale) or [text])
    )


def _typed_number(text, locale):
    *_, point, group = conventions(locale)
    found = re.fullmatch(
        rf"([-+]?(?:\d+|\d{{1,3}}(?:[{group}]\d{{3}})+))(?:[{point}](\d+))?(%?)", text
    )
    if not found or len(text) > 300:
        return None
    value = float(f"{found[1].replace(group, '')}.{found[2] or 0}")
    decimals = "." + "0" * len(found[2]) if found[2] else ""
    if found[3]:
        return value / 100, {"type": "PERCENT", "pattern": f"0{decimals}%"}
    return value, {"type": "NUMBER", "pattern": "#,##0" + decimals} if group in found[1] else None


def _typed_date(text, locale):
    found = re.fullmatch(r"(\d+)[-/.](\d+)[-/.](\d+)(?: (\d\d?):(\d\d)(?::(\d\d))?)?", text)
    if not found:
        return None
    pattern = "yyyy-mm-dd" if len(found[1]) == 4 else conventions(locale)[0]
    parts = dict(zip(sorted("ymd", key=pattern.index), map(int, found.groups()[:3]), strict=True))
    try:
        clock = [int(part or 0) for part in found.groups()[3:]]
        moment = datetime(
            parts["y"] + 2000 * (parts["y"] < 100), parts["m"], parts["d"], *clock, tzinfo=UTC
        )
    except (ValueError, OverflowError):
        return None
    time = " h:mm:ss" if found[6] else " h:mm" if found[4] else ""
    return serial(moment, "UTC"), {
        "type": "DATE_TIME" if time else "DATE",
        "pattern": pattern + time,
    }


def worth(tab, cell):
    """The cell's value, with a formula run; "" when empty."""
    entered = cell.get("userEnteredValue") or {"stringValue": ""}
    value = next(iter(entered.values()))
    if "formulaValue" in entered:
        try:
            value = _evaluate(tab, ast.parse(value[1:].strip(), mode="eval").body)
        except ZeroDivisionError:
            value = "#DIV/0!"
        except RecursionError:
            value = "#REF!"
        except NameError:
            value = "#NAME?"
        except (SyntaxError, TypeError, ValueError):
            value = "#ERROR!"
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        else value
    )


def _evaluate(tab, node):
    match node:
        case ast.Constant(value=str() | int() | float()):
            return node.value
        case ast.BinOp() if type(node.op) in OPERATORS:
            return OPERATORS[type(node.op)](
                *(float(_evaluate(tab, side) or 0) for side in (node.left, node.right))
            )
        case ast.UnaryOp(op=ast.USub()):
            return -_evaluate(tab, node.operand)
        case ast.Name() if found := re.fullmatch(r"([A-Za-z]{1,3})(\d+)", node.id):
            return worth(tab, tab.entered.get((int(found[2]) - 1, column_number(found[1])), {}))
        case ast.Call(func=ast.Name(id="HYPERLINK"), args=[*_, label]):
            return _evaluate(tab, label)
    raise NameError


def shown(tab, cell, locale):
    if text := cell.get("userEnteredValue", {}).get("stringValue"):
        return text
    value = worth(tab, cell)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    date, time, point, group = conventions(locale)
    kind, pattern = number_format(cell).get("type"), number_format(cell).get("pattern")
    if kind in DATE_TYPES:
        return _shown_date(
            value, pattern or {"DATE": date, "TIME": time}.get(kind, f"{date} {time}")
        )
    text = str(value) if isinstance(value, int) else f"{value:.10g}"
    if found := re.fullmatch(r"([#,0]+)(?:\.(0+))?(%?)", pattern or ""):
        grouping = "," if "," in found[1] else ""
        text = f"{value * (100 if found[3] else 1):{grouping}.{len(found[2] or '')}f}{found[3]}"
    return text.translate({ord("."): point, ord(","): group})


def _shown_date(value, pattern):
    moment = EPOCH + timedelta(seconds=int(value * 86400 + 0.0005))
    names = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "am/pm": "%p"}
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour
    numbers = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}

    def fill(found):
        token = found[0].lower()
        if token[0] == '"':
            return found[0][1:-1]
        if token in names:
            return moment.strftime(names[token])
        is_minute = token[0] == "m" and ":" in (
            pattern[found.start() - 1 : found.start()],
            pattern[found.end() :][:1],
        )
        return str(moment.minute if is_minute else numbers[token[0]]).zfill(len(token))

    return re.sub(r'"[^"]*"|am/pm|y+|m+|d+|h+|s+', fill, pattern, flags=re.IGNORECASE)


def rendered(tab, cell, locale, values="FORMATTED_VALUE", dates="SERIAL_NUMBER"):
    if values == "FORMULA" and "formulaValue" in cell.get("userEnteredValue", ()):
        return cell["userEnteredValue"]["formulaValue"]
    if values == "FORMATTED_VALUE" or (
        dates == "FORMATTED_STRING" and number_format(cell).get("type") in DATE_TYPES
    ):
        return shown(tab, cell, locale)
    return worth(tab, cell)


def links(cell):
    formats = [cell.get("userEnteredFormat", {}).get("textFormat", {})]
    formats += [run.get("format", {}) for run in cell.get("textFormatRuns", ())]
    return [shape["link"]["uri"] for shape in formats if "uri" in shape.get("link", ())]


def _with_values(tab):
    """The cells that hold something. Only a number or a formula needs its format to be shown."""
    found = {}
    for place, cell in tab.entered.items():
        if value := cell.get("userEnteredValue"):
            is_plain = "stringValue" in value or "boolValue" in value
            found[place] = cell if is_plain else tab.cells[place]
    return found


def table(tab, box, render, blank="", by_columns=False, with_formats=False):
    """Rendered rows, without trailing blank cells and rows."""
    rows, (top, bottom, left, right) = [], box
    cells = tab.cells if with_formats else _with_values(tab)
    before = value = None
    for place in sorted(cells):
        row, column = place
        if not (top <= row < bottom and left <= column < right):
            continue
        # Neighbours often share one cell.
        if (cell := cells[place]) is not before:
            before, value = cell, render(cell)
        if value != blank:
            row, column = (column - left, row - top) if by_columns else (row - top, column - left)
            while len(rows) <= row:
                rows.append([])
            rows[row] += [blank] * (column - len(rows[row])) + [value]
    return rows
