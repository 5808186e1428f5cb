"""The server as tests hold it. The package's docstring is its manual."""

from datetime import UTC, datetime, timedelta

from . import cells, form_state
from .accounts import Accounts
from .faults import Fault
from .gateway import Gateway
from .overlaps import Overlap
from .people import People, locked
from .shortcut import shortcut
from .snapshot import Snapshots
from .transport import Listener
from .world import Switches


class GoogleServer(Accounts, People):
    def __init__(self, port=0, **switches):
        self.switches = Switches(**switches)
        self._gateway = Gateway(self.switches)
        self.lock, self.log, self.failures = (
            self._gateway.lock,
            self._gateway.log,
            self._gateway.failures,
        )
        self._snapshots = Snapshots()
        self._listener = Listener(self._gateway, port)
        self.url = f"http://127.0.0.1:{self._listener.server_address[1]}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._listener.stop()
        if self.failures:
            raise AssertionError("The Google test server failed:\n" + "\n".join(self.failures[:3]))

    def shortcut(self):
        return shortcut(self._gateway, self.url)

    @property
    def world(self):
        return self._gateway.world

    @property
    def now(self):
        return self.world.now

    @property
    def is_unused(self):
        """No file, no sign-in and no fault to come."""
        return not (self.world.files or self.world.refresh_tokens or self._gateway.faults)

    def set_time(self, moment):
        self.world.offset = moment - datetime.now(UTC)

    @locked
    def advance(self, time):
        self.world.offset += time if isinstance(time, timedelta) else timedelta(seconds=time)

    @locked
    def files(self, kind=None):
        return [file for file in self.world.files.values() if kind in (None, file.kind)]

    @locked
    def form(self, form_id):
        return form_state.describe(self.world.files[form_id])

    @locked
    def links(self, file_id):
        found = []
        for tab in self.world.files[file_id].content.tabs:
            for _, cell in sorted(tab.cells.items()):
                found += cells.links(cell)
        return found

    @property
    def emails(self):
        return list(self.world.emails)

    @property
    def count(self):
        return len(self.log)

    @locked
    def clear_log(self):
        self.log.clear()

    @locked
    def snapshot(self):
        return self._snapshots.take(self.world)

    @locked
    def save(self):
        for file in self.files("spreadsheet"):
            for tab in file.content.tabs:
                tab.settle()
        return self.now, self.world.copy()

    @locked
    def restore(self, point):
        moment, world = point[0], point[1].copy()
        # A client may still hold a token that it was given after the save.
        world.access_tokens = self.world.access_tokens | world.access_tokens
        self._gateway.world = world
        self._gateway.spent.clear()
        self.set_time(moment)
        self.clear_log()
        self.heal()

    @locked
    def fail(self, kind, at=None, match=None, times=1):
        self._gateway.faults.append(fault := Fault(str(kind), at, match, times))
        return fault

    @locked
    def overlap(self, file_id, since, renamed="later"):
        earlier = since[1].files[file_id].content.copy()
        self.switches.overlaps[file_id] = Overlap(earlier, renamed)

    def outage(self, at=None, kind="drop"):
        return self.fail(kind, at, times=None)

    @locked
    def heal(self):
        self._gateway.faults.clear()
        self._listener.end_hangs()
