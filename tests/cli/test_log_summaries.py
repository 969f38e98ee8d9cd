"""`warrant log` says in words what an operator did."""


def test_a_rotated_key_a_sweep_and_a_restore(warrant):
    warrant.key("agent", "support-1")
    warrant.run("key", "rotate", "support-1")
    warrant.decide({"actor": "a", "action": "unknown"})
    warrant.run("erase", "--older-than", "0s")
    warrant.run("restore", "--in-place")
    said = dict(line.split(maxsplit=3)[2:] for line in warrant.run("log").out.splitlines())
    assert said["reissue"] == said["key"] == "support-1 agent"
    assert "old payloads" in said["retention"]
    assert "voids" in said["restoration"]
