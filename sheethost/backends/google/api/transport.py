"""Every request to Google: signed, paced, timed out, repeated if that is safe, and explained."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial
from http import HTTPStatus
from typing import Any, Literal, NamedTuple, TypeVar

import requests
import tenacity
from pydantic_core import from_json, to_json
from urllib3.exceptions import ConnectTimeoutError

from sheethost.backends.google.account.signin import SignIn
from sheethost.backends.google.api import errors, routing
from sheethost.backends.google.api.errors import Busy, OutcomeUnknown, SignedOut, Unreachable
from sheethost.backends.google.api.pacing import DRIVE_WRITES, QUOTA, Pacer, RetryPolicy
from sheethost.backends.google.api.sheets_client import SheetsClient
from sheethost.backends.google.api.tokens import Renew, Tokens

Json = dict[str, Any]
Api = Literal["drive", "forms"]
T = TypeVar("T")

# Read when a Transport is made, so that tests of whole commands can replace it.
RETRY_POLICY = RetryPolicy()
_ROOTS = {
    "drive": "https://www.googleapis.com/drive/v3/",
    "forms": "https://forms.googleapis.com/v1/",
}
# From a proxy, these must not pass for a deleted or forbidden file.
_PROXY_STATUSES = (403, 404, 407)


class _Call(NamedTuple):
    api: str
    method: str
    url: str
    query: Mapping[str, Any]
    body: bytes | None

    @property
    def writes(self) -> bool:
        return self.method != "GET"


class Transport:
    """One signed-in connection, for any number of threads. It raises only `Refusal`s.

    `sheets` makes Sheets calls, and `get`, `pages` and `send` those of Drive and Forms. `share` is
    the part of each quota that it may use. `requests` counts all that were sent, tokens included.
    With `renew`, a request that meets the end of the sign-in goes on under a new one.
    """

    def __init__(
        self,
        sign_in: SignIn | None = None,
        *,
        share: float = 1.0,
        retry_policy: RetryPolicy | None = None,
        renew: Renew | None = None,
    ) -> None:
        self._session = routing.route(requests.Session())
        self.retry_policy = retry_policy or RETRY_POLICY
        self.requests = 0
        timeout = self.retry_policy.timeout
        self._tokens = Tokens(sign_in or SignIn.load(), renew, timeout, self._count)
        self.sheets = SheetsClient(partial(self._exchange, "sheets"), self._session)
        self._pacers = {
            (api, writes): Pacer(QUOTA, share, self.retry_policy)
            for api in errors.APIS
            for writes in (False, True)
        }
        self._pacers["drive", True] = Pacer(DRIVE_WRITES, share, self.retry_policy)
        self._clock: tuple[datetime, float] | None = None
        self._counting = threading.Lock()

    @property
    def sign_in(self) -> SignIn:
        """The one in use, which a renewal replaces."""
        return self._tokens.sign_in

    def __enter__(self) -> "Transport":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of its connections."""
        self._session.close()
        self._tokens.close()

    def get(self, api: Api, path: str, **params: Any) -> Json:
        """Read what is at `path`, which follows the API's root."""
        return self.send("GET", api, path, params=params, repeatable=True)

    def pages(self, api: Api, path: str, name: str, **params: Any) -> Iterator[Json]:
        """Every entry of the paged list `name`. A short or empty page is not the end."""
        while True:
            page = self.get(api, path, **params)
            yield from page.get(name, ())
            if not page.get("nextPageToken"):
                return
            params["pageToken"] = page["nextPageToken"]

    def send(
        self,
        method: str,
        api: Api,
        path: str,
        body: Json | None = None,
        *,
        repeatable: bool,
        params: Mapping[str, Any] | None = None,
    ) -> Json:
        """`repeatable` says that landing twice is harmless.

        If it is not, a lost reply raises `OutcomeUnknown` at once.
        """
        query = {name: _as_query_value(value) for name, value in (params or {}).items()}
        return self._exchange(api, method, _ROOTS[api] + path, query, body, repeatable)

    def until_confirmed(self, step: Callable[[], T]) -> T:
        """Run a step that looks before it writes, and again, a few times, after a lost reply."""
        return self._retry(step, lambda error: isinstance(error, OutcomeUnknown))

    def across_renewal(self, step: Callable[[], T]) -> T:
        """Run a step that uses worker threads and is safe to repeat.

        Workers cannot renew a sign-in. If one met its end, it is renewed and the step run again.
        """
        try:
            result = step()
        except SignedOut:
            if not self._tokens.renewed_for_workers():
                raise
            return step()
        return step() if self._tokens.renewed_for_workers() else result

    def now(self) -> datetime:
        """Google's time in UTC, never ahead of it. It costs a request only if it is the first."""
        if self._clock is None:
            self.get("drive", "files", pageSize=1, fields="files(id)")
        if self._clock is None:
            raise errors.no_answer(may_have_landed=False)
        stated, heard = self._clock
        return stated + timedelta(seconds=self.retry_policy.monotonic() - heard)

    def _exchange(
        self,
        api: str,
        method: str,
        url: str,
        query: Mapping[str, Any],
        body: Mapping[str, Any] | None,
        repeatable: bool,
    ) -> Json:
        call = _Call(api, method, url, query, None if body is None else _encoded(body))
        unconfirmed: list[OutcomeUnknown] = []

        def attempt() -> Json:
            try:
                return self._send_signed(call)
            except OutcomeUnknown as error:
                unconfirmed.append(error)
                raise

        def worth_repeating(error: BaseException) -> bool:
            return isinstance(error, Unreachable) and (repeatable or not unconfirmed)

        try:
            return self._retry(attempt, worth_repeating)
        except Unreachable as error:
            # A later try that never left does not make an earlier one certain.
            raise (unconfirmed[0] if unconfirmed else error) from None

    def _retry(self, step: Callable[[], T], worth_it: Callable[[BaseException], bool]) -> T:
        policy = self.retry_policy

        def spent(state: tenacity.RetryCallState) -> bool:
            busy = state.outcome is not None and isinstance(state.outcome.exception(), Busy)
            allowed = policy.busy_attempts if busy else policy.attempts
            return state.attempt_number >= allowed

        doubling = tenacity.wait_exponential(policy.first_wait)
        jitter = tenacity.wait_random(0, policy.first_wait / 2)
        retrying = tenacity.Retrying(
            sleep=policy.sleep,
            stop=spent,
            wait=doubling + jitter,
            retry=tenacity.retry_if_exception(worth_it),
            reraise=True,
        )
        return retrying(step)

    def _send_signed(self, call: _Call) -> Json:
        token = self._tokens.current()
        try:
            return self._send_once(call, token)
        except SignedOut:
            return self._send_once(call, self._tokens.current(rejected=token))

    def _send_once(self, call: _Call, token: str) -> Json:
        self._pacers[call.api, call.writes].wait_for_turn()
        self._count()
        headers = {"Authorization": f"Bearer {token}"}
        if call.body is not None:
            headers["Content-Type"] = "application/json; charset=UTF-8"
        try:
            reply = self._session.request(
                call.method,
                call.url,
                params=call.query,
                data=call.body,
                headers=headers,
                timeout=self.retry_policy.timeout,
            )
        except OSError as error:
            sent = not _never_left(error)
            raise errors.no_answer(may_have_landed=call.writes and sent) from error
        if not reply.ok:
            raise self._refusal(call, reply)
        is_empty = reply.status_code == HTTPStatus.NO_CONTENT
        answer = {} if is_empty else _json_object(reply.content)
        if answer is None:
            raise errors.no_answer(may_have_landed=call.writes)
        self._set_clock(reply.headers.get("Date", ""))
        return answer

    def _refusal(self, call: _Call, reply: requests.Response) -> errors.GoogleRefusal:
        error = (_json_object(reply.content) or {}).get("error")
        if not isinstance(error, dict):
            if reply.status_code in _PROXY_STATUSES:
                return errors.no_answer(may_have_landed=call.writes)
            error = {"message": reply.text}
        return errors.explain(
            reply.status_code,
            error,
            api=call.api,
            writes=call.writes,
            service_account=self.sign_in.is_service_account,
        )

    def _count(self) -> None:
        with self._counting:
            self.requests += 1

    def _set_clock(self, date: str) -> None:
        if stated := stated_time(date):
            self._clock = (stated, self.retry_policy.monotonic())


def stated_time(date: str) -> datetime | None:
    """The time in a reply's Date header, in UTC, if it can be read."""
    try:
        stated = parsedate_to_datetime(date)
    except ValueError:
        return None
    return stated.replace(tzinfo=stated.tzinfo or UTC).astimezone(UTC)


def _encoded(body: Mapping[str, Any]) -> bytes:
    """A drawing is large, and pydantic's JSON is quicker than the standard library's.

    It refuses half of a surrogate pair, which people's text may hold.
    """
    try:
        return to_json(body)
    except ValueError:
        return json.dumps(body).encode()


def _json_object(content: bytes) -> Json | None:
    """None for anything else, such as a Wi-Fi network's sign-in page."""
    for parse in (from_json, json.loads):
        try:
            answer = parse(content)
        except ValueError:
            continue
        return answer if isinstance(answer, dict) else None
    return None


def _as_query_value(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value


def _never_left(error: Exception) -> bool:
    """A refused connection and a failed name look-up are both kinds of ConnectTimeoutError."""
    cause = error.args[0] if error.args else None
    return isinstance(getattr(cause, "reason", None), ConnectTimeoutError)
