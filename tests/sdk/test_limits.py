"""Under each limit on a key or a tenant, both clients run nothing and raise an error of its own."""

import pytest
import warrant
from support.product import refund


@pytest.mark.parametrize(
    ("command", "error", "code"),
    [
        ("tenant suspend default", "Suspended", "tenant-suspended"),
        ("tenant quota default --monthly 1", "OverQuota", "over-quota"),
        ("key rotate once --overlap 1h", "RateLimited", "rate-limited"),
        ("key rotate once --overlap 1h --expires 1ms", "Unauthenticated", "unauthenticated"),
    ],
)
def test_a_limit_is_a_typed_error_that_is_not_retried(sdk, ledger, relay, command, error, code):
    rate = "1/h" if error == "RateLimited" else "none"
    key = ledger.post("keys", {"name": "once", "role": "enforcer", "rate": rate})["key"]
    assert ledger.server.post("admissions", key, refund()).json["allowed"]
    ledger.product.run(*command.split())
    result = sdk("client", {"url": relay.url, "key": key}, "run", refund())
    assert result == {"error": error, "codes": [code]}
    assert len(relay.seen) == 1


def test_an_error_says_when_to_try_again(client, product):
    product.run("tenant", "quota", "default", "--monthly", "0")
    with pytest.raises(warrant.OverQuota) as caught:
        client.decide(refund())
    assert 0 < caught.value.retry_after <= 31 * 86400
