"""A served ledger whose policy has one tool for each thing that the SDKs must get right."""

from support.product import REFUNDS
from support.waiting import eventually

POLICY = (
    REFUNDS
    + """\
  pay:
    fields: {amount: amount, currency: currency}
    limits:
      - {amount: 250.5 USD, over: narrow}
      - {amount: 1000 USD, over: review}
      - {amount: 5000 USD, over: block}
  wire:
    risk: high
    fields: {amount: amount, currency: USD}
  export:
    limits:
      - {arg: page.rows, max: 9007199254740993, over: narrow}
  query:
    guards:
      sql: {tables: [orders], max_rows: 5}
  file_claim:
    evidence: [order, photo, form, receipt]
    guards: [retries]
  trial: {mode: observe}
  note: {}
"""
)


class Ledger:
    def __init__(self, product, server):
        self.product, self.server, self.url = product, server, server.url
        self.keys = {"admin": product.key("admin")}
        for role in ("agent", "enforcer", "reviewer"):
            request = {"name": role, "role": role, "actor": "*"}
            self.keys[role] = server.post("keys", self.keys["admin"], request).json["key"]

    def get(self, route):
        return self.server.get(route, self.keys["admin"])

    def post(self, route, body=None):
        response = self.server.post(route, self.keys["admin"], body or {})
        assert response.status == 200, response.text
        return response.json

    def entries(self, kind):
        return self.get(f"entries?kind={kind}&limit=1000").json["entries"]

    def receipts(self):
        return [entry["status"] for entry in self.entries("receipt")]

    def proposal(self, id):
        return self.get(f"entries/{id}").json["payload"]["proposal"]

    def pending(self):
        """The id of the first review, once there is one."""
        return eventually(lambda: self.get("reviews").json["reviews"])[0]["id"]
