"""The manual's commands that test_docs_commands.py does not type, and why.

Each page has the starts of its commands. test_docs_usage.py still holds them against `--help`.
"""

from dataclasses import dataclass


@dataclass
class RunBy:
    file: str
    test: str


ROOT_ONLY = "needs root, and changes the machine"
THE_SUITE = "builds warrant or runs these tests"
PYTHON_SDK = RunBy("sdk/test_examples.py", "test_the_python_example_runs_from_the_wheel_alone")
TYPESCRIPT_SDK = RunBy("sdk/test_examples.py", "test_the_typescript_example_runs")
THE_WALK = "test_the_walk_ends_with_routine_refunds_running_alone_and_the_rest_stopped"

NOT_RUN = {
    "README.md": {"make ": THE_SUITE},
    "docs/browse.md": {
        "warrant browse demo": RunBy(
            "browse/test_agent_demo.py",
            "test_the_demo_plays_four_runs_says_that_it_is_scripted_and_leaves_nothing",
        ),
    },
    "docs/c-api.md": {
        "cc ": RunBy("api/test_c_api_manual.py", "test_the_manual_s_command_builds_the_example"),
    },
    "docs/console.md": {
        "warrant demo --serve": RunBy(
            "cli/test_demo_week.py",
            "test_the_demo_serves_a_sound_week_that_ends_now_and_leaves_nothing",
        )
    },
    "docs/foundry.md": {"warrant ": RunBy("foundry/test_walk.py", THE_WALK)},
    "docs/hooks.md": {"build/venv/bin/pytest": THE_SUITE},
    "docs/performance.md": {"make bench": "runs the benchmarks, for many minutes"},
    "docs/install.md": {"sudo ": ROOT_ONLY, "docker ": "needs Docker, and an image from outside"},
    "docs/postgres.md": {"sudo ": ROOT_ONLY},
    "docs/reconcile.md": {
        "warrant reconcile demo": RunBy(
            "reconcile/test_command.py",
            "test_the_demo_shows_each_kind_of_finding_and_leaves_nothing_behind",
        ),
    },
    "docs/sdk.md": {
        "python3 -m venv": PYTHON_SDK,
        "venv/bin/": PYTHON_SDK,
        "npm ": "needs the package that `make sdk-test` builds and installs",
        "WARRANT_SERVER=": TYPESCRIPT_SDK,
    },
    "docs/testing.md": {
        "make ": THE_SUITE,
        "build/venv/bin/pytest": THE_SUITE,
        "WARRANT_TEST_STORE=": THE_SUITE,
    },
}


def reason_not_to_run(page, code):
    reasons = NOT_RUN.get(page, {})
    return next((reason for start, reason in reasons.items() if code.startswith(start)), None)
