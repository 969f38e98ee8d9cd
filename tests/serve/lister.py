"""An MCP server on stdio whose list of tools has so many `pages`, `items` or `bytes`."""

import json
import sys

measure, size = sys.argv[1], int(sys.argv[2])


def list_tools(cursor):
    if measure == "pages":
        return {"tools": []} | ({"nextCursor": str(cursor + 1)} if cursor < size else {})
    if measure == "bytes":
        return {"tools": [], "padding": "a" * size}
    return {"tools": [{"name": f"t{n}", "inputSchema": {"type": "object"}} for n in range(size)]}


def answer(method, params):
    if method == "tools/list":
        return {"result": list_tools(int(params.get("cursor", 1)))}
    if method != "initialize":
        return {"error": {"code": -32601, "message": "no such method"}}
    about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "lister", "version": "1"}}
    return {"result": {"protocolVersion": "2025-11-25", **about}}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        outcome = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)
