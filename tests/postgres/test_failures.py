"""Three nodes under load, while nodes are killed and PostgreSQL is restarted."""

import collections
import contextlib
import http.client
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from ledger.test_durability import assert_recorded
from postgres.nodes import another_node, on_database
from postgres.relay import COMMIT_ANSWER, Relay
from support.postgres import Postgres
from support.product import RELEASE

pytestmark = pytest.mark.slow

ROUNDS = 20
CLIENTS = 9
PATIENCE = 300
BUDGET = 200
POLICY = f"""\
version: 1
warrant_ttl: 1h
tools:
  pay: {{}}
  wire: {{risk: high}}
budgets:
  daily: {{tools: [pay], per: actor, window: 24h, amount: {BUDGET} USD, over: block}}
"""


class Load:
    """Clients that repeat each request, with its idempotency key, until some node answers it."""

    def __init__(self, warrant, servers):
        self.servers = servers
        self.enforcer, self.reviewer = warrant.key("enforcer"), warrant.key("reviewer")
        self.numbers = itertools.count()
        self.contested = collections.deque()  # each step is here thrice, for three clients to race
        self.stopping = threading.Event()
        self.decisions = []  # (proposal, answer)
        self.redemptions = []  # (decision's id, status)
        self.approved = []  # targets
        self.retries = []
        self.replays = []

    def post(self, chance, route, key, body):
        headers = {"Idempotency-Key": str(next(self.numbers))}
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            server = chance.choice(self.servers)
            with contextlib.suppress(OSError, http.client.HTTPException):
                response = server and server.post(route, key, body, headers=headers)
                if response and response.status != 503:
                    assert response.status in (200, 409), response.text
                    self.replays += [route] * response.json.get("replayed", False)
                    return response
            self.retries.append(route)
            time.sleep(0.02)
        raise TimeoutError(route)

    def propose(self, chance, proposal):
        decision = self.post(chance, "admissions", self.enforcer, proposal).json
        self.decisions.append((proposal, decision))
        if decision["allowed"]:
            self.contested.extend([(self.redeem, decision)] * 3)
        return decision

    def redeem(self, chance, decision):
        body = {"warrant": decision["warrant"], "action": decision["granted"]}
        response = self.post(chance, "redemptions", self.enforcer, body)
        assert response.status == 200 or response.json["reasonCodes"] == ["already-redeemed"]
        self.redemptions.append((decision["id"], response.status))

    def pay(self, chance):
        """All clients spend from one budget, and move on to a fresh one now and then."""
        amount = {"value": chance.randint(10, 60), "currency": "USD"}
        actor = f"payer-{len(self.decisions) // 25}"
        self.propose(chance, {"actor": actor, "action": "pay", "amount": amount})

    def seek_approval(self, chance):
        target = f"wire-{next(self.numbers)}"
        proposal = {"actor": target, "action": "wire", "target": target}
        review = self.propose(chance, proposal)["reviewId"]
        assert self.post(chance, f"reviews/{review}/approve", self.reviewer, {}).status == 200
        self.approved.append(target)
        self.contested.extend([(self.propose, proposal)] * 3)

    def run_client(self, seed):
        chance = random.Random(seed)
        while True:
            try:
                step, subject = self.contested.popleft()
            except IndexError:
                if self.stopping.is_set():
                    return
                (self.seek_approval if chance.random() < 0.15 else self.pay)(chance)
            else:
                step(chance, subject)

    def await_decisions(self, count, clients):
        wanted = len(self.decisions) + count
        while len(self.decisions) < wanted:
            for client in clients:
                assert not client.done(), client.result()
            time.sleep(0.002)


def run_rounds(load, clients, database, relay, start_node):
    chance = random.Random(9)
    faults = ["nodes", "crash", "restart", "nodes crash"] * (ROUNDS // 4)
    chance.shuffle(faults)
    for fault in faults:
        relay.cut_at(COMMIT_ANSWER)
        load.await_decisions(chance.randint(60, 120), clients)
        victims = chance.sample(range(3), chance.randint(1, 3)) if "nodes" in fault else []
        for victim in victims:
            server, load.servers[victim] = load.servers[victim], None
            server.kill()
        if fault != "nodes":
            database.stop("immediate" if "crash" in fault else "fast")
            database.start()
        for victim in victims:
            load.servers[victim] = start_node(victim)
    load.await_decisions(60, clients)


def check_nothing_is_lost_or_repeated(warrant, load):
    answers = [decision for _, decision in load.decisions]
    recorded = [entry for entry in warrant.entries() if entry["kind"] == "decision"]
    assert sorted((answer["id"], answer["decision"]) for answer in answers) == sorted(
        (f"d_{entry['index']}", entry["decision"]) for entry in recorded
    )
    assert_recorded(warrant, [answer for answer in answers if answer["allowed"]])
    warrant.run("replay")


def check_budgets(load):
    spent, refused = collections.Counter(), set()
    for proposal, decision in load.decisions:
        if proposal["action"] == "pay" and decision["allowed"]:
            spent[proposal["actor"]] += proposal["amount"]["value"]
        elif "over-budget" in decision["reasonCodes"]:
            refused.add(proposal["actor"])
    assert max(spent.values()) <= BUDGET
    assert len(refused) > ROUNDS


def check_single_use(load):
    allowed = [(proposal, answer) for proposal, answer in load.decisions if answer["allowed"]]
    redeemed = [decision for decision, status in load.redemptions if status == 200]
    assert sorted(redeemed) == sorted(answer["id"] for _, answer in allowed)
    assert len(load.redemptions) == 3 * len(allowed)
    wired = [proposal["target"] for proposal, _ in allowed if proposal["action"] == "wire"]
    assert sorted(wired) == sorted(load.approved) and len(wired) > ROUNDS


def test_twenty_rounds_of_failures_lose_nothing_and_spend_nothing_twice(tmp_path, record_property):
    # With these settings a crash loses recent commits, unless the client asks for better.
    careless = {"synchronous_commit": "off", "wal_writer_delay": "10s"}
    with (
        Postgres(**careless) as database,
        Relay(database) as relay,
        contextlib.ExitStack() as stack,
    ):
        warrant = on_database(tmp_path, database.url_for("ledger"), RELEASE).apply(POLICY)
        urls = [warrant.url, warrant.url, database.url_for("ledger", relay.address)]
        nodes = [another_node(warrant, f"node-{number}", url) for number, url in enumerate(urls)]

        def start_node(number):
            return stack.enter_context(nodes[number].serve())

        load = Load(warrant, [start_node(number) for number in range(3)])
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(load.run_client, seed) for seed in range(CLIENTS)]
            try:
                run_rounds(load, clients, database, relay, start_node)
            finally:
                load.stopping.set()
        for client in clients:
            client.result()

        check_nothing_is_lost_or_repeated(warrant, load)
    check_budgets(load)
    check_single_use(load)
    assert len(load.retries) > ROUNDS and load.replays
    for name in ("decisions", "redemptions", "approved", "retries", "replays"):
        record_property(name, len(getattr(load, name)))
