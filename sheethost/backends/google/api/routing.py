"""Where requests go: to Google, or to a stand-in on this computer named by SHEETHOST_GOOGLE_URL."""

import ipaddress
import os
import re
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from sheethost.engine.errors import Refusal

# Narrower than any URL parser, so that no two of them can disagree about the host.
_PLAIN_URL = re.compile(
    r"https?://(localhost|[0-9.]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(/[\w/-]*)?", re.ASCII
)
_CONNECTIONS = 32


def stand_in() -> str | None:
    """The stand-in's address, if one is set.

    Tokens go there, so only a loopback address is accepted.
    """
    url = os.environ.get("SHEETHOST_GOOGLE_URL", "").strip()
    if not url:
        return None
    parts = _PLAIN_URL.fullmatch(url)
    if not parts or not _is_loopback(parts[1]) or int(parts[2] or 0) > 65535:
        raise Refusal(
            "SHEETHOST_GOOGLE_URL must be an address on this computer, "
            "such as http://127.0.0.1:8765. Unset it to use Google."
        )
    return url.rstrip("/")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def rewrite(url: str, base: str | None) -> str:
    """`https://HOST/path` becomes `base/path`."""
    return url if base is None else base + re.sub(r"^https?://[^/?#]*", "", url)


class _Rerouted(HTTPAdapter):
    def __init__(self, base: str | None) -> None:
        super().__init__(pool_maxsize=_CONNECTIONS)
        self._base = base

    def send(
        self, request: requests.PreparedRequest, *rest: Any, **named: Any
    ) -> requests.Response:
        moved = request.copy()
        moved.url = rewrite(request.url or "", self._base)
        return super().send(moved, *rest, **named)


def route(session: requests.Session) -> requests.Session:
    """Make a session fit to share between threads, and route it to any stand-in for Google."""
    base = stand_in()
    session.trust_env = base is None
    # Left unset, a password from the user's .netrc file would be sent in place of the token.
    session.auth = lambda request: request
    session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=()))
    for scheme in ("https://", "http://"):
        session.mount(scheme, _Rerouted(base))
    return session
