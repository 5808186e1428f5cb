"""What people sent through a form on Google, as the same table that a download gives."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sheethost.backends.google.api.errors import NotFound
from sheethost.backends.google.api.transport import Json, Transport
from sheethost.backends.google.files import records
from sheethost.backends.google.form.current import whole_form
from sheethost.backends.google.form.form_items import PROOF_KEYS, WHAT_NEXT
from sheethost.backends.google.form.forms import form_path
from sheethost.backends.google.ids import question_id
from sheethost.backends.google.sheets.linked_tab import read_linked_tab
from sheethost.engine.errors import Refusal
from sheethost.engine.form import Form
from sheethost.engine.form_plan import ROLE
from sheethost.engine.remedies import run
from sheethost.hosting.backend import Inputs
from sheethost.hosting.clock import zone_named
from sheethost.hosting.match import Match
from sheethost.hosting.open_phase.responses import layout_for

# With no edit, Google's two times can still differ by a fraction of a millisecond.
_TOO_SOON_FOR_AN_EDIT = timedelta(milliseconds=100)
_FORM = "the form"
# Titles for what the API itself says of a response. No question's title can hold a NUL.
_FROM_THE_API = {"Sent at\0": "timestamp", "Sent by\0": "email"}


class Response(NamedTuple):
    """Times are in UTC, and differ only after an edit.

    `email` is empty unless the form collects it. `answers` are (field key, text) in the form's
    order, and a key that stands on several pages may repeat. `extras` are (title, text) for
    questions that are not in the `Form`, such as the host's own. Blanks are left out.
    """

    id: str
    created: datetime
    submitted: datetime
    email: str
    answers: tuple[tuple[str, str], ...]
    extras: tuple[tuple[str, str], ...]


class Listing(NamedTuple):
    """`as_of` is by Google's clock, and no later than the moment when the listing began."""

    responses: tuple[Response, ...]
    as_of: datetime


def read_form(google: Transport, match: Match) -> Inputs:
    if not (form_id := records.file_of(match, records.FORM).id):
        raise Refusal(
            "The match has no form yet, because its set-up was cut short. "
            + run("publish")
            + " to finish."
        )
    form = whole_form(match)
    with ThreadPoolExecutor(1) as pool:  # pandas loads while Google answers
        listing = pool.submit(list_responses, google, form_id, form)
        import pandas as pd

        from sheethost.sync.reading.responses import responses_from_rows
    try:
        sent, as_of = listing.result()
    except NotFound:
        raise Refusal(
            "The form was deleted, and with it any responses that were not yet stored. "
            + run("publish")
            + " to make a new one, and ask the players to look at their receipts "
            "and send again what is missing."
        ) from None
    # Our own questions stand under their keys, which no rename can confuse.
    # Any others are known by their titles.
    asked = [field.key for page in form.pages for field in page.fields if field.key != ROLE]
    keys = list(dict.fromkeys([*PROOF_KEYS, *asked]))
    usual = layout_for(match)
    own = _FROM_THE_API | {key: key for key in keys}
    layout = replace(
        usual,
        recognise=lambda header: own.get(header) or usual.recognise(header),
        chosen=_FROM_THE_API.__contains__,
    )
    responses = responses_from_rows(_table(keys, sent), layout, _FORM)
    frame = responses.frame
    in_order = [sent[row - 2] for row in frame["row"]]
    frame["response"] = pd.Series([response.id for response in in_order], dtype=object)
    frame["created"] = pd.Series(
        [response.created.timestamp() for response in in_order], dtype=object
    )
    return Inputs(responses, _FORM, as_of)


def _table(keys: list[str], sent: tuple[Response, ...]) -> list[list[str | datetime]]:
    extras = list(dict.fromkeys(title for response in sent for title, _ in response.extras))
    table: list[list[str | datetime]] = [[*_FROM_THE_API, *keys, *extras]]
    for response in sent:
        answers, others = dict(response.answers), dict(response.extras)
        cells = [
            *(answers.get(key, "") for key in keys),
            *(others.get(title, "") for title in extras),
        ]
        table.append([response.submitted, response.email, *cells])
    return table


def read_own_sheet(google: Transport, match: Match) -> Inputs:
    from sheethost.sync.reading.responses import responses_from_rows

    as_of, own = google.now(), match.settings.google
    tab = read_linked_tab(google, own.own_sheet, own.own_tab or None)
    layout = replace(layout_for(match), zone=zone_named(tab.time_zone))
    source = f'the tab "{tab.title}"'
    return Inputs(responses_from_rows([tab.header, *tab.rows], layout, source), source, as_of)


def list_responses(google: Transport, form_id: str, form: Form) -> Listing:
    """Every response once, oldest first.

    One request a page of 5,000, and one more if there are extras.
    """
    began = google.retry_policy.monotonic()
    listed = list(google.pages("forms", f"{form_path(form_id)}/responses", "responses"))
    as_of = google.now() - timedelta(seconds=google.retry_policy.monotonic() - began)
    keys: dict[str, str] = {}
    for page in form.pages:
        keys |= {question_id(page.key, field.key): field.key for field in page.fields}
    for page in form.pages[:1]:
        keys |= {question_id(page.key, key): key for key in PROOF_KEYS}
    ignored = {question_id(page.key, WHAT_NEXT) for page in form.pages}
    answered: set[str] = set()
    for entry in listed:
        answered.update(entry.get("answers", ()))
    unknown = answered - keys.keys() - ignored
    known_titles = dict(_titles(google.get("forms", form_path(form_id)))) if unknown else {}
    titles = {}
    for question in sorted(unknown):
        titles[question] = known_titles.get(question, f"Deleted question {question}")
    records = [_record(entry, keys, titles) for entry in listed]
    records.sort(key=lambda record: (record.submitted, record.id))
    # One that is edited between two pages can come twice.
    latest = {record.id: record for record in records}
    in_order = sorted(latest.values(), key=lambda record: (record.submitted, record.id))
    return Listing(tuple(in_order), as_of)


def _record(entry: Json, keys: dict[str, str], titles: dict[str, str]) -> Response:
    texts = {question: _text(answer) for question, answer in entry.get("answers", {}).items()}
    created = datetime.fromisoformat(entry["createTime"])
    submitted = datetime.fromisoformat(entry.get("lastSubmittedTime") or entry["createTime"])
    if submitted - created < _TOO_SOON_FOR_AN_EDIT:
        created = submitted
    return Response(
        id=entry["responseId"],
        created=created,
        submitted=submitted,
        email=entry.get("respondentEmail", ""),
        answers=_labelled(texts, keys),
        extras=_labelled(texts, titles),
    )


def _labelled(texts: dict[str, str], labels: dict[str, str]) -> tuple[tuple[str, str], ...]:
    """Each text that is not blank, after its label. Both are given by question id."""
    answered = filter(texts.get, labels)
    return tuple((labels[question], texts[question]) for question in answered)


def _text(answer: Json) -> str:
    """Several ticked boxes are joined as in Google's own export."""
    parts = answer.get("textAnswers", {}).get("answers", ())
    return ", ".join(part.get("value", "") for part in parts)


def _titles(live: Json) -> Iterator[tuple[str, str]]:
    for item in live.get("items", ()):
        title = item.get("title", "")
        if "questionItem" in item:
            yield item["questionItem"]["question"]["questionId"], title
        for row in item.get("questionGroupItem", {}).get("questions", ()):
            yield row["questionId"], f"{title} [{row['rowQuestion']['title']}]"
