"""Times the data of every console page on a large ledger, and decisions while a client polls it."""

import argparse
import contextlib
import datetime
import statistics
import threading
import time
from collections.abc import Iterator

import big
from compare import Figures, alternate
from load import CONNECTIONS, measure
from views_ledger import Api

LIMIT_MS = 200
POLL_SECONDS = 2
POLLED = ["inbox", "overview?window=7d", "autonomy", "search"]


def list_requests(api: Api) -> list[str]:
    """With the worst searches: for what is absent, for what is old, and for a pair never seen."""
    inbox = api.call("inbox")
    oldest = api.call("search?kind=decision&from=40")["entries"][0]["id"]
    target = api.call(f"entries/{oldest}")["payload"]["proposal"]["target"]
    approval = api.call("search?kind=approval")["entries"][0]["id"]
    day = datetime.date.today() - datetime.timedelta(days=20)
    return [
        *(f"overview?window={window}" for window in ("24h", "7d", "30d")),
        "inbox",
        "inbox?limit=100",
        f"inbox?unless={inbox['version']}",
        "autonomy",
        "autonomy?limit=50",
        "search",
        "search?limit=500",
        "search?decision=block&actor=support-7",
        "search?only=overrides",
        "search?reason=over-budget",
        "search?actor=nobody",
        "search?q=nothing",
        f"search?q={target}",
        "search?actor=billing-3&tool=issue_refund",
        "search?kind=decision&actor=billing-3&tool=issue_refund&q=chat-9&decision=admit",
        f"search?since={day}&until={day}&recipient=Customer%207",
        f"stories/{oldest}",
        f"stories/{approval}",
        f"entries/{oldest}",
        "policies",
        f"policies/{api.call('policies')['policies'][0]['id']}",
    ]


def time_requests(api: Api, repeats: int) -> bool:
    """Whether every median is within the limit."""
    medians = []
    print(f"{'median':>9} {'slowest':>9}  request")
    for path in list_requests(api):
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            answer = api.call(path)
            times.append((time.perf_counter() - start) * 1000)
        medians.append(statistics.median(times))
        note = ""
        if path.startswith("search"):
            reach = "more to come" if "next" in answer else "searched all"
            note = f"  ({len(answer['entries'])} found, {reach})"
        print(f"{medians[-1]:6.1f} ms {max(times):6.1f} ms  {path}{note}")
    return max(medians) <= LIMIT_MS


@contextlib.contextmanager
def polling(api: Api) -> Iterator[None]:
    stop = threading.Event()

    def poll() -> None:
        while not stop.is_set():
            for path in POLLED:
                api.call(path)
            stop.wait(POLL_SECONDS)

    thread = threading.Thread(target=poll)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def compare_throughput(url: str, api: Api, seconds: int) -> None:
    def alone() -> Figures:
        return {"rate": measure(url, api.key, CONNECTIONS, seconds).per_second}

    def polled() -> Figures:
        with polling(api):
            return alone()

    sides = {"alone": alone, f"with {len(POLLED)} pages polled every {POLL_SECONDS} s": polled}
    for name, figures in alternate(3, sides).items():
        print(f"{figures['rate']:8,.0f} decisions a second {name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9, help="of each request")
    parser.add_argument("--seconds", type=int, default=6, help="of each run of decisions; or 0")
    options = parser.parse_args()

    # The overview's windows end now, so an old ledger would leave them partly empty.
    big.discard_if_older(datetime.timedelta(hours=6))
    with big.copy() as state:
        key = state.run("key", "create", "--role", "admin", "--name", "bench")
        with state.serve() as url:
            api = Api(url, key)
            print(f"{state.size():,} entries, {api.call('inbox')['total']:,} pending reviews")
            in_time = time_requests(api, options.repeats)
            if options.seconds > 0:
                compare_throughput(url, api, options.seconds)
    return 0 if in_time else 1


if __name__ == "__main__":
    raise SystemExit(main())
