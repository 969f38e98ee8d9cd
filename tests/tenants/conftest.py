import sys

from support.product import ROOT

# That folder cannot be imported as `mcp`, which is the official client's name.
sys.path.append(str(ROOT / "tests" / "mcp"))
