"""The files that join a hook before a tool to the one after it."""

import os
import time


def test_the_memo_of_a_tool_that_never_ran_goes_after_two_days(coding):
    def announce(use):
        event = coding.tool_event("Bash", {"command": "ls"}, tool_use_id=f"use-{use}")
        assert coding.answer("claude", event) == "pass"

    announce(0)
    announce(1)
    stale, recent = coding.home.glob("**/hooks/*")
    for memo, hours in (stale, 49), (recent, 47):
        then = time.time() - hours * 3600
        os.utime(memo, (then, then))

    # Which saves sweep depends on the events alone, so this ends at the same one each time.
    for use in range(2, 64):
        announce(use)
        if not stale.exists():
            break
    assert not stale.exists()
    assert recent.exists()
