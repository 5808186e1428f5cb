"""Handing this process's requests straight to the server, which spares each the trip over a socket."""

import threading
import time

import requests
from requests.adapters import HTTPAdapter

from .transport import LOST, written

_send_over_socket = HTTPAdapter.send


def shortcut(gateway, url):
    """A `send` for requests' HTTPAdapter. A reply that is to be lost is lost on a real socket."""

    def send(adapter, request, *options, **named):
        if not request.url.startswith(f"{url}/"):
            return _send_over_socket(adapter, request, *options, **named)
        if threading.current_thread() is not threading.main_thread():
            time.sleep(0)  # Workers take turns at each request, as they do while they wait.
        body = request.body.encode() if isinstance(request.body, str) else request.body
        authorization = request.headers.get("Authorization", "")
        reply, fault = gateway.answer(request.method, request.path_url, authorization, body or b"")
        if reply is None:
            request.headers[LOST] = fault
            return _send_over_socket(adapter, request, *options, **named)
        return _response(request, reply.status, *written(reply, gateway.world.now))

    return send


def _response(request, status, headers, content):
    response = requests.Response()
    response.request, response.url, response.status_code = request, request.url, status
    response.headers.update(headers)
    response.encoding = "UTF-8"
    response._content, response._content_consumed = content, True
    return response
