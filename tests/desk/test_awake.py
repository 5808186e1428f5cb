"""Keeping the computer awake, with stand-ins for each system's own way."""

import ctypes
import os
import sys
from types import SimpleNamespace

import pytest

from sheethost.hosting.desk.awake import kept_awake
from tests.hosted import seatfood_file

pytestmark = pytest.mark.usefixtures("workbooks_when_read")

needs_a_shell = pytest.mark.skipif(
    sys.platform == "win32", reason="the stand-ins are shell scripts"
)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return write


@needs_a_shell
@pytest.mark.parametrize(
    ("platform", "name", "option"),
    [("darwin", "caffeinate", "-i"), ("linux", "systemd-inhibit", "--what=sleep:idle")],
)
def test_the_systems_program_runs_for_just_as_long_as_the_watcher(
    install, tmp_path, platform, name, option
):
    log = tmp_path / "log"
    install(name, f'echo "$1" > "{log}"; for last; do :; done; "$last"; echo ended >> "{log}"')
    with kept_awake(platform) as obstacle:
        assert (obstacle, log.read_text().split()) == ("", [option])
    assert log.read_text().split() == [option, "ended"]


@needs_a_shell
def test_a_program_that_refuses_is_reported(install):
    install("systemd-inhibit", "exit 1")
    with kept_awake("linux") as obstacle:
        assert obstacle == "systemd-inhibit was not allowed to"


@needs_a_shell
def test_watch_says_when_it_cannot_and_carries_on(host_match, monkeypatch, tmp_path):
    match = host_match(seatfood_file())
    match.send("Ada", seats="3")
    monkeypatch.setenv("PATH", str(tmp_path))
    said = match.run("watch", "--once", "--keep-awake").output
    assert (
        "cannot be kept awake" in said and "is not installed" in said and "Stored 1 new row" in said
    )


@pytest.mark.parametrize(("reply", "expected"), [(0x80000000, ""), (0, "Windows refused")])
def test_windows_is_asked_and_then_released(monkeypatch, reply, expected):
    states = []
    kernel = SimpleNamespace(
        SetThreadExecutionState=lambda state: states.append(state.value) or reply
    )
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    with kept_awake("win32") as obstacle:
        assert (obstacle, states) == (expected, [0x80000001])
    assert states == [0x80000001, 0x80000000]
