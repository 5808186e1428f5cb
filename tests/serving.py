"""Running a loopback server in the background."""

import socket
import threading


def in_background(server):
    """Serve until the function returned is called. `shutdown` would first finish a nap."""
    stopping = threading.Event()

    def serve():
        while not stopping.is_set():
            server.handle_request()

    def stop():
        if not stopping.is_set():
            stopping.set()
            socket.create_connection(server.server_address).close()
            thread.join()
        server.server_close()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    return stop
