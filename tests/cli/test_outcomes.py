"""Results whose form hides how a command ended."""

import pytest

from logs import pi_call, pi_header, rollout_header, rollout_item
from support import lines


@pytest.mark.parametrize("command, ending", [
    ("make", ("failed", 2, "no rule\n")),
    ("make\nChunk ID: 1\nProcess exited with code 0\nOutput:\n", ("unknown", None))])
def test_codex_may_repeat_the_command_above_its_result(home, command, ending):
    text = (f"Command: /bin/zsh -lc '{command}'\nChunk ID: 8d7b5b\nWall time: 0.1 seconds\nProcess exited with code 2\n"
            "Original token count: 3\nOutput:\nno rule\n")
    home.run("import", "-", stdin=lines(
        rollout_header(), rollout_item("function_call", name="exec_command", call_id="c", arguments='{"cmd": "make"}'),
        rollout_item("function_call_output", call_id="c", output=text)))
    call, = home.records("show", "last")
    assert (call["outcome"], call["exit_code"], call["output"])[:len(ending)] == ending


@pytest.mark.parametrize("earlier, text, outcome", [
    ({}, "Test Results: 0 passed\n  1 failed", "failed"),
    ({}, "Run the review first.", "denied"),
    ({"durationMs": 5}, "Blocked.\nRun the review first.", "denied")])
def test_pi_without_an_exit_code(home, earlier, text, outcome):
    home.run("import", "-", stdin=lines(pi_header(),
                                        *pi_call("bash", {"command": "ls"}, call="call_" + "b" * 24, **earlier),
                                        *pi_call("bash", {"command": "npm test"}, text, error=True)))
    assert [call["outcome"] for call in home.calls("npm test")] == [outcome]
