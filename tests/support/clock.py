"""Runs the release binary at another time, through libfaketime, and keeps clear of midnight."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.waiting import eventually

LAST_OF_A_DAY = timedelta(minutes=2)


def at(time):
    """The environment for a clock that starts at an RFC 3339 time in UTC."""
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    return {
        "LD_PRELOAD": str(library),
        "FAKETIME": "@" + time.replace("T", " ").removesuffix("Z"),
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "TZ": "UTC",
    }


def stopped_at(time):
    """The same for a clock that stays there."""
    running = at(time)
    return running | {"FAKETIME": running["FAKETIME"].removeprefix("@")}


def has_time_before_midnight():
    now = datetime.now(UTC)
    return (now + LAST_OF_A_DAY).date() == now.date()


def wait_out_the_end_of_a_day():
    eventually(has_time_before_midnight, 2 * LAST_OF_A_DAY.total_seconds())
