"""Routes and checkers compiled once from the discovery documents in google-api-python-client."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from . import masks
from .errors import bad_field, invalid

DOCUMENTS = {"sheets": "sheets.v4.json", "drive": "drive.v3.json", "forms": "forms.v1.json"}
PREFIXES = {"/v4/spreadsheets": "sheets", "/drive/v3/": "drive", "/v1/forms": "forms"}
TYPES = {"string": (str,), "boolean": (bool,), "integer": (int,), "number": (int, float)}
ONE_OF = {"Request", "ExtendedValue", "ColorStyle"}
# Google accepts this on files.get, where gspread sends it, although the document does not list it.
TOLERATED = {"drive.files.get": {"includeItemsFromAllDrives": {"type": "boolean"}}}


class Mismatch(Exception):
    def __init__(self, problem):
        self.problem, self.path = problem, ""

    def __str__(self):
        return f"{self.problem} at '{self.path.lstrip('.')}'"


@cache
def document(api):
    folder = Path(find_spec("googleapiclient").origin).parent / "discovery_cache" / "documents"
    return json.loads((folder / DOCUMENTS[api]).read_text(encoding="utf-8"))


@cache
def checker(api, name):
    """A function that raises Mismatch unless its argument fits the named schema."""
    return _object(api, document(api)["schemas"][name])


def _compile(api, schema):
    if "$ref" in schema:
        return checker(api, schema["$ref"])
    if schema["type"] == "object":
        return _object(api, schema)
    if schema["type"] == "array":
        return _array(_compile(api, schema["items"]))
    return (lambda value: None) if schema["type"] == "any" else _scalar(schema)


def _scalar(schema):
    kinds, allowed = TYPES[schema["type"]], frozenset(schema.get("enum", ()))
    if schema.get("format") == "int32":
        allowed = range(-(2**31), 2**31)

    def check(value):
        if type(value) not in kinds or (allowed and value not in allowed):
            raise Mismatch(f"Invalid value {value!r:.80} ({schema.get('format', schema['type'])})")

    return check


def _array(check_item):
    def check(value):
        if type(value) is not list:
            raise Mismatch(f"Invalid value {value!r:.80} (list)")
        for index, item in enumerate(value):
            try:
                check_item(item)
            except Mismatch as mismatch:
                mismatch.path = f"[{index}]{mismatch.path}"
                raise

    return check


def _object(api, schema):
    fields, one_of = {}, schema.get("id") in ONE_OF

    def compile_field(name):
        # On first use, since schemas are many and some contain themselves.
        field = schema.get("properties", {}).get(name) or schema.get("additionalProperties")
        if field is None:
            raise Mismatch(f'Unknown name "{name}": Cannot find field')
        fields[name] = _compile(api, field)
        return fields[name]

    def check(value):
        if type(value) is not dict:
            if type(value) is masks.Finished:
                return
            raise Mismatch(f"Invalid value {value!r:.80} (object)")
        has_null = False
        for name, item in value.items():
            check_field = fields.get(name) or compile_field(name)
            if item is None:
                has_null = True
                continue
            try:
                check_field(item)
            except Mismatch as mismatch:
                mismatch.path = f".{name}{mismatch.path}"
                raise
        # A null field is an absent one, except in a map, where it deletes the key.
        if has_null and "properties" in schema:
            for name in [name for name, item in value.items() if item is None]:
                del value[name]
        if one_of and len(value) > 1:
            raise Mismatch(f"Only one of {sorted(value)} may be set (oneof)")

    return check


@cache
def field_mask(api, schema_name, text):
    """Parse a mask, refusing names that the schema lacks."""
    if not text:
        raise invalid(
            "At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)"
        )
    mask = masks.parse(text)
    _check_mask(document(api)["schemas"], {"$ref": schema_name}, mask)
    return mask


def _check_mask(schemas, schema, mask):
    while "items" in schema or "$ref" in schema:
        schema = schema.get("items") or schemas[schema["$ref"]]
    for name, deeper in (mask or {}).items():
        field = schema.get("properties", {}).get(name) or schema.get("additionalProperties")
        if field is None:
            raise invalid(f"Invalid field selection {name}", "invalidParameter")
        _check_mask(schemas, field, deeper)


@dataclass(eq=False)
class Method:
    api: str
    name: str
    verb: str
    pattern: re.Pattern
    parameters: dict
    scopes: frozenset
    request: str | None
    response: str | None

    def read_query(self, query):
        found = {}
        for name, texts in query.items():
            spec = self.parameters.get(name)
            if spec is None or spec.get("location") == "path":
                raise invalid(
                    f'Invalid JSON payload received. Unknown name "{name}": Cannot bind query parameter.'
                )
            values = [_read_parameter(name, spec, text) for text in texts]
            found[name] = values if spec.get("repeated") else values[-1]
        return found

    def check_body(self, body):
        if self.request is None:
            if body:
                raise invalid("This method takes no request body.")
            return
        if self.request == "ValueRange" and type(body) is dict and type(body.get("values")) is str:
            kind = "type.googleapis.com/google.protobuf.ListValue"
            raise bad_field(
                "data.values",
                f"Invalid value at 'data.values' ({kind}), {json.dumps(body['values'])}",
            )
        try:
            checker(self.api, self.request)(body)
        except Mismatch as mismatch:
            raise bad_field(
                mismatch.path.lstrip("."), f"Invalid JSON payload received. {mismatch}."
            ) from None


def _read_parameter(name, spec, text):
    if spec["type"] == "boolean" and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if spec["type"] == "string" and text in spec.get("enum", [text]):
        return text
    is_integer = spec["type"] == "integer" and re.fullmatch(r"-?\d+", text)
    if is_integer and int(spec.get("minimum", 0)) <= int(text) <= int(spec.get("maximum", 2**31)):
        return int(text)
    raise invalid(f"Invalid value at '{name}', \"{text}\"", "invalidParameter")


def _specs(resource):
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from _specs(child)


@cache
def methods(api):
    whole, found = document(api), []
    # Longer literal paths first, so that "{id}:batchUpdate" wins over "{id}".
    for spec in sorted(_specs(whole), key=lambda spec: -len(re.sub(r"{.*?}", "", spec["path"]))):
        path = re.sub(r"{\+?(\w+)}", r"(?P<\1>[^/]+)", f"/{whole['servicePath']}{spec['path']}")
        parameters = (
            whole["parameters"] | spec.get("parameters", {}) | TOLERATED.get(spec["id"], {})
        )
        schemas = [spec.get(side, {}).get("$ref") for side in ("request", "response")]
        scopes = frozenset(spec.get("scopes", ()))
        found.append(
            Method(
                api, spec["id"], spec["httpMethod"], re.compile(path), parameters, scopes, *schemas
            )
        )
    return found


def route(verb, path):
    """The method at this address and its path parameters, or (None, {})."""
    for prefix, api in PREFIXES.items():
        for method in methods(api) if path.startswith(prefix) else ():
            if method.verb == verb and (found := method.pattern.fullmatch(path)):
                return method, {name: unquote(text) for name, text in found.groupdict().items()}
    return None, {}
