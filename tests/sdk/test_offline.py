"""Each SDK's offline check gives the verdict that `warrant check` gives."""

import base64
import json
import random
from datetime import datetime, timedelta

import pytest
from sdk.kit.ledger import POLICY
from support import clock
from support.product import RELEASE, ROOT, Warrant, decode_warrant, encode_warrant, refund
from support.signing import all_keys, rotate, signed_again, signer_of


@pytest.fixture
def verdict(sdk, product):
    """Asks both, requires that they agree, and gives "ok", "invalid" or the reason."""
    own_key = product.pubkey()

    def ask(token, action, *, key=own_key, now=None, shadow=False):
        text = json.dumps(action)
        options = ["--json", "--key", key, f"--warrant={token}", *["--accept-shadow"] * shadow]
        env = clock.at(now) if now else None
        result = product.run("check", *options, "-", stdin=text, expect=None, env=env)
        expected = {0: "ok", 2: "invalid"}.get(result.status) or result.json["reasonCodes"][0]
        answer = sdk("check", key, token, text, now, shadow)
        words = {None: ["ok"], "InvalidInput": ["invalid"], "Refused": answer.get("codes")}
        assert words[answer.get("error")] == [expected], (answer, token)
        return expected

    return ask


def test_a_warrant_holds_at_every_place_in_the_tree(verdict, product):
    for decision in product.decide_all([refund()] * 17) + [product.decide(refund()) for _ in "abc"]:
        assert verdict(decision["warrant"], decision["granted"]) == "ok"


def test_a_warrant_fits_only_its_action(verdict, product):
    token = product.decide(refund(80))["warrant"]
    assert verdict(token, refund("80.00", summary="x", target=None)) == "ok"
    for other in [refund(81), refund(80, actor="b"), refund(80, args={}), refund(80, target="")]:
        assert verdict(token, other) == "action-mismatch"
    for bad in [refund(80, targte="x"), refund(80, args=[]), refund(80, evidenceRefs=1), {}, []]:
        assert verdict(token, bad) == "invalid"


def test_every_member_of_a_proposal_is_known(verdict, product):
    schema = json.loads((ROOT / "schemas/proposal.schema.json").read_text())
    samples = {"string": "enforce", "object": {}, "array": []}
    members = {
        name: samples[member.get("type", ["string"])[0]]
        for name, member in schema["properties"].items()
        if name not in ("actor", "action")
    }
    proposal = {**members, "actor": "a", "action": "note"}
    bound = ("actor", "action", "target", "args", "amount", "recipient", "downstreamSystem")
    token = product.decide({name: proposal[name] for name in bound} | {"action": "trial"})[
        "warrant"
    ]
    assert verdict(token, proposal | {"action": "trial"}, shadow=True) == "ok"


def test_a_narrowed_warrant_fits_the_grant_and_not_the_proposal(verdict, product):
    decision = product.decide(refund(380))
    assert verdict(decision["warrant"], decision["granted"]) == "ok"
    assert verdict(decision["warrant"], refund(380)) == "action-mismatch"


def test_integers_that_share_a_double_are_different_actions(verdict, product):
    action = {"actor": "a", "action": "note", "args": {"id": 2**53 + 1}}
    token = product.decide(action)["warrant"]
    assert verdict(token, action) == "ok"
    assert verdict(token, action | {"args": {"id": 2**53}}) == "action-mismatch"


def test_a_double_that_would_read_back_as_too_wide_an_integer_is_bad_input(verdict, product):
    token = product.decide(refund(str(10**20), action="trial"))["warrant"]
    assert verdict(token, refund(1e20, action="trial"), shadow=True) == "invalid"
    for wide in (2.0**63, -(2.0**63), 9.99e20):
        assert verdict(token, refund(args={"n": wide})) == "invalid"


def test_an_integer_beyond_64_bits_does_not_pass_for_its_text(verdict, product):
    action = {"actor": "a", "action": "note", "args": {"n": str(2**64)}}
    token = product.decide(action)["warrant"]
    assert verdict(token, action | {"args": {"n": 2**64}}) == "invalid"


def test_a_warrant_expires(verdict, sdk, product):
    decision = product.decide(refund())
    token, expiry = decision["warrant"], decision["expiresAt"]
    later = datetime.fromisoformat(expiry) + timedelta(seconds=2)
    assert verdict(token, refund(), now=f"{later:%Y-%m-%dT%H:%M:%SZ}") == "expired"
    assert sdk("check", product.pubkey(), token, json.dumps(refund()), expiry)["codes"] == [
        "expired"
    ]


def test_a_shadow_warrant_is_refused_unless_asked_for(verdict, product):
    action = {"actor": "a", "action": "trial"}
    token = product.decide(action)["warrant"]
    assert verdict(token, action) == "shadow"
    assert verdict(token, action, shadow=True) == "ok"


def test_another_ledger_cannot_forge_a_warrant(verdict, product, tmp_path):
    forger = Warrant(tmp_path / "forger", RELEASE).apply(POLICY)
    forged = decode_warrant(forger.decide(refund(200))["warrant"])
    real = decode_warrant(product.decide(refund())["warrant"])
    origins = [each.pubkey().split("+")[0] for each in (forger, product)]
    for text in [
        forged,
        forged.replace(*origins),
        forged.split("\n\n", 1)[0] + "\n\n" + real.split("\n\n", 1)[1],
        forged.replace(*origins).rsplit("\n\n", 1)[0] + "\n\n" + real.rsplit("\n\n", 1)[1],
    ]:
        assert verdict(encode_warrant(text), refund(200)) == "bad-warrant"


def test_the_proof_of_an_entry_that_grants_nothing_is_no_warrant(verdict, product):
    lines = product.run("prove", product.decide(refund(9500))["id"]).out.split("\n")
    salted = bytes(16) + base64.b64decode(lines[1].removeprefix("extra "))
    lines[1] = "extra " + base64.b64encode(salted).decode()
    assert verdict(encode_warrant("\n".join(lines)), refund(9500)) == "bad-warrant"


def test_an_altered_warrant_is_refused(verdict, product):
    token = product.decide_all([refund()] * 3)[1]["warrant"]
    text, rng = decode_warrant(token), random.Random(25519)
    lines = text.splitlines(keepends=True)
    altered = [text + "\n", text[:-1], text + lines[-1], text.replace("index ", "index 0")]
    for i, line in enumerate(lines):
        altered.append("".join(lines[:i] + lines[i + 1 :]))
        altered.append("".join(lines[: i + 1] + lines[i:]))
        for at in {0, len(line) - 2, len(line) - 3, *rng.choices(range(len(line)), k=3)}:
            changed = line[:at] + rng.choice("AB1= \n\r") + line[at:][1:]
            altered.append("".join([*lines[:i], changed, *lines[i + 1 :]]))
    tokens = {*map(encode_warrant, altered), token + "=", token[:-1], token + "A", "é"} - {token}
    for bad in sorted(tokens):
        assert verdict(bad, refund()) in ("bad-warrant", "action-mismatch")


def test_a_cosigned_warrant_holds(verdict, product):
    text = decode_warrant(product.decide(refund())["warrant"])
    assert verdict(encode_warrant(text + "\N{EM DASH} witness AAAAAAAA\n"), refund()) == "ok"


def test_a_bad_verifier_key_is_bad_input(verdict, product):
    token, key = product.decide(refund())["warrant"], product.pubkey()
    for bad in ["x", key[:-4], "x" + key, key.replace("+", "+0", 1)]:
        assert verdict(token, refund(), key=bad) == "invalid"


def test_a_list_of_keys_spans_rotations_and_a_retired_key_ends_at_its_size(verdict, product):
    first, before = product.pubkey(), product.decide(refund())["warrant"]
    second, during = rotate(product)["key"], product.decide(refund())["warrant"]
    third, after = rotate(product, "--overlap", "0")["key"], product.decide(refund())["warrant"]
    stolen = encode_warrant(signed_again(decode_warrant(after), signer_of(product, 1)))
    listed = all_keys(product)
    for key, good in [
        (first, {before, during, stolen}),
        (second, {during}),
        (f"{third}, {second}", {during, after}),
        (listed, {before, during, after}),
        (f"{first}\r\n{listed}", {before, during, after}),
        (f"{first}@3", {before}),
        (f"{first}@2", set()),
    ]:
        for token in (before, during, after, stolen):
            assert verdict(token, refund(), key=key) == ("ok" if token in good else "bad-warrant")
    for bad in [",", f"{first}@", f"{first}@-1", f"{first}@03", f"{first}@{2**63}", f"{first} x"]:
        assert verdict(before, refund(), key=bad) == "invalid"
