"""A seeded set of plain Cedar rules, with entities and requests in Cedar's JSON format."""

import random
from collections.abc import Sequence
from typing import Any

TEAMS = [f"team-{number}" for number in range(12)]
DEPARTMENTS = ["support", "finance", "sales"]
AGENTS = [f"agent-{number}" for number in range(60)]
ORDERS = [f"order:{number}" for number in range(200)]
REGIONS = ["eu-west", "eu-north", "us-east", "us-west", "ap-south"]
REASONS = ["damaged", "late", "duplicate", "goodwill", "fraud", "missing", "recalled", "other"]
DOMAINS = ["example.com", "example.org", "example.net", "mail.example", "shop.example"]
LABELS = ["untrusted", "private", "payment", "health"]

Json = dict[str, Any]


def quoted(words: Sequence[str]) -> str:
    return "[" + ", ".join(f'"{word}"' for word in words) + "]"


def rule_kinds(pick: random.Random) -> list[tuple[str, str, str]]:
    """The effect, the principal and the conditions of ten kinds of rule."""
    team = f'principal in Group::"{pick.choice(TEAMS)}"'
    department = f'principal in Group::"{pick.choice(DEPARTMENTS)}"'
    small, large = pick.randrange(50, 500), pick.randrange(900, 1000)
    permits = [
        (team, f"when {{ context.args.amount <= {small} }}"),
        (
            department,
            f"when {{ {quoted(pick.sample(REASONS, 3))}.contains(context.args.reason) "
            f"&& context.args.amount < {small} }}",
        ),
        (
            "principal",
            "when { resource.region == principal.region "
            f"&& principal.level >= {pick.randrange(2, 6)} }}",
        ),
        (
            "principal",
            f"when {{ resource.owner == principal || {team} }} unless {{ resource.frozen }}",
        ),
        (
            "principal is Agent",
            f'when {{ context.recipient like "*@{pick.choice(DOMAINS)}" '
            f"&& context.args.amount * context.args.quantity < {small} }}",
        ),
    ]
    forbids = [
        f"when {{ context.args.amount > {large} }} unless {{ {department} }}",
        "when { context.args has destination "
        f'&& context.args.destination == "account-{pick.randrange(100)}" }}',
        f"when {{ context.session.labels.containsAll({quoted(pick.sample(LABELS, 2))}) "
        f'&& resource.region == "{pick.choice(REGIONS)}" }}',
        f'when {{ context.source.isInRange(ip("10.{pick.randrange(200)}.0.0/16")) }}',
        f'when {{ context.risk.greaterThan(decimal("0.{pick.randrange(90, 99)}")) '
        '&& context.now.toTime() < duration("6h") }',
    ]
    return [("permit", *each) for each in permits] + [
        ("forbid", "principal", each) for each in forbids
    ]


def make_rules(pick: random.Random, actions: Sequence[str], count: int) -> str:
    rules: list[str] = []
    while len(rules) < count:
        action = actions[len(rules) * len(actions) // count]
        rules += [
            f'{effect} ({principal}, action == Action::"{action}", resource) {conditions};'
            for effect, principal, conditions in rule_kinds(pick)
        ]
    return "\n".join(rules[:count])


def uid(kind: str, name: str) -> Json:
    return {"type": kind, "id": name}


def entity(kind: str, name: str, groups: Sequence[str], **attributes: object) -> Json:
    parents = [uid("Group", group) for group in groups]
    return {"uid": uid(kind, name), "attrs": attributes, "parents": parents}


def make_entities(pick: random.Random) -> list[Json]:
    entities = [entity("Group", name, []) for name in DEPARTMENTS]
    entities += [entity("Group", name, [pick.choice(DEPARTMENTS)]) for name in TEAMS]
    for name in AGENTS:
        region, level = pick.choice(REGIONS), pick.randrange(6)
        entities.append(entity("Agent", name, pick.sample(TEAMS, 2), region=region, level=level))
    for name in ORDERS:
        owner = {"__entity": uid("Agent", pick.choice(AGENTS))}
        region, frozen = pick.choice(REGIONS), pick.random() < 0.1
        entities.append(entity("Target", name, [], owner=owner, region=region, frozen=frozen))
    return entities


def extension(function: str, text: str) -> Json:
    return {"__extn": {"fn": function, "arg": text}}


def make_request(pick: random.Random, actions: Sequence[str]) -> Json:
    """One in fifty lacks a member that rules read, so that errors are compared too."""
    args: Json = {"amount": pick.randrange(1, 1000), "reason": pick.choice(REASONS)}
    if pick.random() >= 0.02:
        args["quantity"] = pick.randrange(1, 4)
    if pick.random() < 0.3:
        args["destination"] = f"account-{pick.randrange(100)}"
    return {
        "principal": uid("Agent", pick.choice(AGENTS)),
        "action": uid("Action", pick.choice(actions)),
        "resource": uid("Target", pick.choice(ORDERS)),
        "context": {
            "args": args,
            "recipient": f"customer-{pick.randrange(1000)}@{pick.choice(DOMAINS)}",
            "session": {"labels": pick.sample(LABELS, pick.randrange(3))},
            "source": extension("ip", f"10.{pick.randrange(200)}.0.{pick.randrange(1, 255)}"),
            "risk": extension("decimal", f"0.{pick.randrange(100):02}"),
            "now": extension("datetime", f"2026-03-02T{pick.randrange(24):02}:30:00Z"),
        },
    }


def make_workload(actions: Sequence[str], rules: int, requests: int) -> Json:
    pick = random.Random(1)
    return {
        "rules": make_rules(pick, actions, rules),
        "entities": make_entities(pick),
        "requests": [make_request(pick, actions) for _ in range(requests)],
    }
