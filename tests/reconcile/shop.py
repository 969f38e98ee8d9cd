"""A few orders and payouts whose answer is plain, and a way to reconcile them."""

import csv

from support.payouts import by_payout

# Nets after the default fees: 340317, 120055 and 98230 on the Monday; 250075 on the 13th.
ORDERS = """\
order_id,captured_on,gross_paise,method,customer_name,payment_id
ord_1,2026-05-04,348543,card,Customer 1,pay_1
ord_2,2026-05-04,120055,upi,Customer 2,
ord_3,2026-05-04,100000,netbanking,Customer 3,pay_3
ord_4,2026-05-13,250075,upi,Customer 4,pay_4
"""

SETTLEMENTS = """\
settlement_id,settled_on,net_paise,utr
setl_1,2026-05-06,558602,793860039697
setl_2,2026-05-15,250075,403956679496
"""

ANSWER = {"setl_1": ["ord_1", "ord_2", "ord_3"], "setl_2": ["ord_4"]}


def file_options(warrant, **files):
    """Writes each file, and gives the option that names it."""
    options = []
    for name, content in {"orders": ORDERS, "settlements": SETTLEMENTS, **files}.items():
        extension = "yaml" if name == "settings" else "csv"
        options += [f"--{name}", warrant.write(f"{name}.{extension}", content)]
    return options


def reconcile(warrant, *options, expect=0, **files):
    arguments = [*file_options(warrant, **files), *options]
    return warrant.run("reconcile", "--json", *arguments, expect=expect)


def proved(result):
    return {name: line["orders"] for name, line in by_payout(result).items() if line["orders"]}


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def column(text, index, values, separator=","):
    """The table with other values in one column, the header's included."""
    lines = [line.split(",") for line in text.splitlines()]
    for cells, value in zip(lines, values, strict=True):
        cells[index : index + 1] = [f'"{value}"' if separator in value else value]
    return "".join(separator.join(cells) + "\n" for cells in lines)
