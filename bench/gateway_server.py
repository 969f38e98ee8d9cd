"""The least of MCP servers, for gateway.py. Its one tool answers with its arguments."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "refunds", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "issue_refund", "inputSchema": {"type": "object"}}]},
}

for line in sys.stdin:
    request = json.loads(line)
    answer: dict[str, object]
    if request["method"] == "tools/call":
        text = json.dumps(request["params"]["arguments"])
        answer = {"result": {"content": [{"type": "text", "text": text}]}}
    elif request["method"] in RESULTS:
        answer = {"result": RESULTS[request["method"]]}
    else:
        answer = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        sys.stdout.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}) + "\n")
        sys.stdout.flush()
