"""Output that cannot be written is the system's failure, whichever command writes it."""

import json
import subprocess

import pytest
from support.product import refund

API = {
    "openapi": "3.0.0",
    "servers": [{"url": "http://127.0.0.1:1"}],
    "paths": {"/orders": {"get": {"operationId": "list_orders"}}},
}
BOOKS = "--orders orders.csv --settlements settlements.csv"
FULL = "the output cannot be written: No space left on device"
ABSENT = "absent/out: No such file or directory"


@pytest.fixture
def desk(warrant):
    warrant.decide(refund())
    warrant.write("api.json", API)
    warrant.write("blocked.json", refund(9500))
    warrant.write("orders.csv", "id,date,gross_paise,method\no1,2026-05-04,1000,upi\n")
    warrant.write("settlements.csv", "id,date,net_paise\ns1,2026-05-06,1000\n")
    warrant.env |= {"RAZORPAY_KEY_ID": "id", "RAZORPAY_KEY_SECRET": "secret"}
    return warrant


def lose_output(warrant, line, **options):
    """The status and the last message of a command whose standard output is a full disk."""
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            warrant.command(*line.split()),
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            cwd=warrant.folder,
            env=warrant.env,
            timeout=300,
            **options,
        )
    return done.returncode, done.stderr.splitlines()[-1].removeprefix("warrant: ")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("--help", 1, FULL),
        ("decide blocked.json", 1, FULL),
        ("export", 1, FULL),
        ("verify", 1, FULL),
        ("policy schema", 1, FULL),
        ("foundry draft api.json", 1, FULL),
        (f"reconcile {BOOKS}", 1, FULL),
        ("hook claude", 2, FULL),  # any other status would let the tool run
        ("backup absent/out", 1, ABSENT),
        ("report --out absent/out", 1, ABSENT),
        ("packet d_2 --out absent/out", 1, ABSENT),
        ("foundry draft api.json --routes absent/out", 1, ABSENT),
        ("browse --mcp --allow-origin http://127.0.0.1:1 --trace absent/out", 1, ABSENT),
        (f"reconcile {BOOKS} --report absent/out", 1, ABSENT),
        (f"reconcile resolve {BOOKS} --order o1 --unpaid --resolutions absent/out", 1, ABSENT),
        ("reconcile generate --out absent/out", 1, ABSENT),
        (
            "reconcile razorpay --month 2026-05 --base-url http://127.0.0.1:1 --out absent/out",
            1,
            ABSENT,
        ),
    ],
)
def test_lost_output_fails_and_names_the_cause(desk, line, status, message):
    call = {"tool_name": "unlisted", "tool_input": {}, "tool_use_id": "use-1"}
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(desk.folder), **call}
    assert lose_output(desk, line, input=json.dumps(event)) == (status, message)
