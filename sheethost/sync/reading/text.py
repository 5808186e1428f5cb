"""Settings and match files: plain text, JSON, JSON lines and TOML."""

import gzip
import io
import json
import math
import re
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sheethost.engine.errors import Refusal
from sheethost.engine.text import quoted
from sheethost.sync.reading import limits
from sheethost.sync.reading.encoding import CONTROL, FENCE, as_stream, check_alphabet, well_formed

JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[{}]|[-+.\w]+', re.DOTALL)
JSON_NUMBER = re.compile(r"NaN|-?Infinity|-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
CURLY_QUOTES = re.compile("[“”„‘’«»]")
# TOML takes the \n of "C:\new" as a line break without complaint.
WINDOWS_PATH = re.compile(r"[A-Za-z]:[\b\t\n\f\r]")
BACKSLASH_FIX = "Write each backslash twice, or use / in a path."


def read_text(path: Path | str, what: str) -> str:
    """The file's text, with plain line ends. `what` names it in messages, such as "match file"."""
    return _decode(limits.read_bytes(Path(path), what, limits.TEXT_BYTES), f"The {what} {path}")


def read_json(path: Path | str, what: str) -> Any:
    """The file's document. A mistake is refused with its place and how to correct it."""
    return _parse_json(_unfenced(read_text(path, what)), f"The {what} {path}")


def read_json_lines(path: Path | str, what: str) -> Iterator[Any]:
    """Each document of a .jsonl or .jsonl.gz file."""
    subject = f"The {what} {path}"
    data = limits.read_bytes(Path(path), what, limits.TABLE_BYTES)
    lines = as_stream(_gunzip(data, subject) if data.startswith(b"\x1f\x8b") else data)
    empty = True
    for number, line in enumerate(iter(lambda: lines.readline(limits.TEXT_BYTES + 1), ""), 1):
        limits.check_extent(subject, rows=number, cells=0)
        if len(line) > limits.TEXT_BYTES:
            megabytes = limits.TEXT_BYTES // limits.MB
            raise limits.past_limit(subject, f"has a line longer than {megabytes} MB")
        if line.strip():
            empty = False
            yield _parse_json(line.rstrip().lstrip("\ufeff"), subject, number)
    if empty:
        raise Refusal(f"{subject} is empty. Check that it is the right file.")


def read_toml(path: Path | str, what: str) -> dict[str, Any]:
    """The file's table. A mistake is refused with its place and how to correct it."""
    return parse_toml(read_text(path, what), f"The {what} {path}")


def parse_toml(text: str, subject: str) -> dict[str, Any]:
    """The same from a file's text. `subject` begins each message."""
    text = _unfenced(text)
    # tomllib takes quadratic time over a key with very many dots.
    if re.search(rf"^[ \t\[]*+(?:[\w\"' \t-]++\.){{{limits.NESTING}}}", text, re.MULTILINE):
        raise _too_deep(subject)
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise _too_deep(subject) from None
    except tomllib.TOMLDecodeError as error:
        raise _toml_mistake(subject, text, str(error)) from None
    except ValueError:
        raise _bad_number(subject) from None
    for value in _plain_values(document, subject):
        if isinstance(value, int | float) and not abs(value) < 10**limits.NUMBER_DIGITS:
            raise _bad_number(subject)
        if isinstance(value, str) and WINDOWS_PATH.match(value):
            raise Refusal(
                f"{subject} has a path with single backslashes, "
                f"read as {quoted(value)}. {BACKSLASH_FIX}"
            )
    return document


def _decode(data: bytes, subject: str) -> str:
    if data.startswith(b"{\\rtf"):
        raise Refusal(
            f"{subject} was saved as rich text. "
            "Save it as plain text (in TextEdit: Format, Make Plain Text)."
        )
    text = as_stream(data).read().lstrip("\ufeff").rstrip("\x1a")
    if CONTROL.search(text):
        raise Refusal(
            f"{subject} is not a text file. "
            "Check that it is the right file, and save it as plain text."
        )
    check_alphabet(data, subject)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unfenced(text: str) -> str:
    """The text without a chat's code fence around it, and with its line numbers unchanged."""
    first, _, rest = text.rstrip().partition("\n")
    if FENCE.fullmatch(first) and rest.endswith("```"):
        return "\n" + rest.removesuffix("```")
    return text


def _gunzip(data: bytes, subject: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            size = 0
            # Measured first, so that a bomb is never held in memory.
            while chunk := file.read(limits.MB):
                size += len(chunk)
                limits.check_unpacked(subject, size, limits.UNPACKED_BYTES)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise Refusal(f"{subject} is damaged or cut short. Download or copy it again.") from None


def _parse_json(text: str, subject: str, first_line: int = 1) -> Any:
    if not text.strip():
        raise Refusal(f"{subject} is empty. Check that it is the right file.")
    try:
        document = json.loads(
            text,
            object_pairs_hook=_without_repeats,
            parse_int=lambda digits: int(_ordinary(digits)),
            parse_float=lambda digits: float(_ordinary(digits)),
            parse_constant=_ordinary,
        )
    except RecursionError:
        raise _too_deep(subject) from None
    except json.JSONDecodeError as error:
        place = _place(text, error.pos, first_line)
        raise Refusal(f"{subject} has a mistake {place}: {_json_advice(error)}") from None
    except ValueError:
        position, advice = _find_refused_token(text)
        place = _place(text, position, first_line)
        raise Refusal(f"{subject} has a mistake {place}: {advice}") from None
    _plain_values(document, subject)
    return _mended(document) if re.search(r"\\u[dD][89a-fA-F]", text) else document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = {well_formed(key): value for key, value in pairs}
    if len(table) < len(pairs):
        raise ValueError("a repeated key")
    return table


def _is_ordinary(number: str) -> bool:
    digits = limits.NUMBER_DIGITS
    return len(number) <= digits and math.fabs(float(number)) < 10**digits


def _ordinary(number: str) -> str:
    if not _is_ordinary(number):
        raise ValueError("not an ordinary number")
    return number


def _find_refused_token(text: str) -> tuple[int, str]:
    """Where a hook of ours stopped the parser, which does not say, and why."""
    keys: list[set[str]] = []
    for token in JSON_TOKEN.finditer(text):
        if token[0] == "{":
            keys.append(set())
        elif token[0] == "}":
            keys.pop()
        elif token[2]:
            key = well_formed(json.loads(token[1]))
            if key in keys[-1]:
                return token.start(), f"{quoted(key)} is given twice. Keep the one that you mean."
            keys[-1].add(key)
        else:
            number = JSON_NUMBER.match(token[0])
            if number and not _is_ordinary(number[0]):
                fault = f"{quoted(token[0])} is too large or not a number."
                return token.start(), f"{fault} Write an ordinary number."
    return 0, "a key is repeated or a number is too large. Correct it."


def _place(text: str, position: int, first_line: int) -> str:
    line = text.count("\n", 0, position) + first_line
    column = position - text.rfind("\n", 0, position)
    return f"at line {line}, column {column}"


def _json_advice(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not rest:
        return "it ends too soon. Add the missing brackets, or copy the whole file again."
    if CURLY_QUOTES.match(rest) or rest[0] == "'":
        return (
            'only straight double quotes (") work here. Retype the quotes in a plain text editor.'
        )
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments. Remove this one."
    if "trailing comma" in error.msg or (before.endswith(",") and rest[0] in "]}"):
        return "a comma stands before a closing bracket. Remove the comma."
    if "escape" in error.msg:
        return f"a backslash stands alone. {BACKSLASH_FIX}"
    cause = error.msg.removesuffix(" at").lower()
    return f"it is not valid JSON at {quoted(rest, 20)} ({cause}). Correct it there."


def _toml_mistake(subject: str, text: str, error: str) -> Refusal:
    cause, _, place = error.removesuffix(")").rpartition(" (at ")
    number = re.match(r"line (\d+)", place)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    if CURLY_QUOTES.search(line):
        advice = (
            "Curly quotes do not work here: "
            'retype them as straight ones (") in a plain text editor.'
        )
    elif re.search(r"[^\S \t]|[\u200b\ufeff]", line):
        advice = (
            "The line holds a no-break or invisible space, as copied from a web page. "
            "Retype its spaces."
        )
    elif "\\" in line:
        advice = BACKSLASH_FIX
    elif "twice" in cause or "overwrite" in cause:
        advice = "This is set twice. Keep the one that you mean."
    else:
        advice = (
            'A line reads name = "text", name = 3 or name = true, '
            "with straight quotes around any text."
        )
    return Refusal(
        f"{subject} has a mistake at {place}, in {quoted(line, 80)} ({cause[:100]}). {advice}"
    )


def _plain_values(document: Any, subject: str) -> list[Any]:
    """Everything in the document but its lists and tables, unless those nest too deeply."""
    plain, level = [], [document]
    for _ in range(limits.NESTING + 1):
        nests = [value for value in level if isinstance(value, dict | list)]
        plain += [value for value in level if not isinstance(value, dict | list)]
        if not nests:
            return plain
        level = []
        for nest in nests:
            level += nest.values() if isinstance(nest, dict) else nest
    raise _too_deep(subject)


def _mended(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mended(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_mended(inner) for inner in value]
    return well_formed(value) if isinstance(value, str) else value


def _too_deep(subject: str) -> Refusal:
    return limits.past_limit(subject, f"is nested more than {limits.NESTING} levels deep")


def _bad_number(subject: str) -> Refusal:
    return Refusal(
        f"{subject} holds nan, inf or a number of over {limits.NUMBER_DIGITS} digits. "
        "Write an ordinary one."
    )
