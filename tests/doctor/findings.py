from datetime import UTC, datetime, timedelta

from support import clock


def later(**span):
    return clock.at(f"{datetime.now(UTC) + timedelta(**span):%Y-%m-%dT%H:%M:%SZ}")


class Findings:
    """One run of `doctor`. Every run must exit by its worst finding, and advise on each."""

    def __init__(self, warrant, *options, env=None):
        result = warrant.run("doctor", "--json", *options, expect=None, env=env)
        self.all = result.lines
        assert result.status == any(each["status"] == "fail" for each in self.all), result
        for each in self.all:
            assert each["status"] in ("ok", "skip") or each.get("advice"), each

    def of(self, check):
        (only,) = (each for each in self.all if each["id"] == check)
        return only

    def having(self, status):
        return {each["id"] for each in self.all if each["status"] == status}

    def says(self, check, status, words=""):
        found = self.of(check)
        assert found["status"] == status, found
        assert words in f"{found['detail']} {found.get('advice', '')}", found
