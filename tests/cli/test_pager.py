"""The pager, the progress line and the recipe for fzf, on a terminal."""

import re

import pytest

from manual import after_the_incident, blocks
from support import BINARY, ROOT, lines, transcript_call, wait_until
from terminal import on_terminal

MARKING_PAGER = "sed s/^/paged:/"


@pytest.fixture
def many(home):
    """More than a pipe holds."""
    home.run("import", "-", stdin=lines(*(record for number in range(3000)
                                          for record in transcript_call(number, f"echo {number} " + "x" * 60))))
    return home


@pytest.mark.parametrize("command", ["query", "show last", "sessions", "packages", "review"])
def test_all_that_a_reading_command_prints_goes_to_the_pager(home, command):
    after_the_incident(home)
    plain = on_terminal(home, f"cmdwake {command} --no-pager", PAGER=MARKING_PAGER)
    assert "\x1b[" in plain and "paged:" not in plain
    assert on_terminal(home, f"cmdwake {command}", PAGER=MARKING_PAGER) == re.sub("(?m)^(?=.|\n)", "paged:", plain)


@pytest.mark.parametrize("settings", [{"CMDWAKE_PAGER": ""}, {"CMDWAKE_PAGER": "no-such-pager -R"}, {"TERM": "dumb"}])
def test_without_a_pager_the_answer_still_shows(home, agent, settings):
    agent.claim("echo one")
    shown = on_terminal(home, "cmdwake query", PAGER=MARKING_PAGER, **settings)
    assert "echo one" in shown and "paged:" not in shown


def test_no_pager_in_a_pipe(home, agent):
    agent.claim("echo one")
    assert "paged:" not in on_terminal(home, "cmdwake query | cat", PAGER=MARKING_PAGER)


def after_progress(shown):
    """A slow machine shows a line of progress first, and then erases it."""
    return shown.rpartition("\x1b[K")[2]


def test_leaving_the_pager_early_keeps_the_exit_status(many):
    assert after_progress(on_terminal(many, "cmdwake query echo; echo $?", PAGER="head -n0")) == "0\n"
    assert on_terminal(many, "cmdwake review --session x --fail-on low >&2; echo $?", PAGER="true").endswith("1\n")


def test_a_waiting_pager_holds_no_snapshot(many):
    pager = ("head -c1 >/dev/null; sleep 0.5; sqlite3 ~/.local/share/cmdwake/audit.db "
             "'CREATE TABLE later (x); PRAGMA wal_checkpoint(TRUNCATE)'")
    shown = on_terminal(many, "cmdwake query echo", PAGER=pager)
    assert after_progress(shown) == "0|0|0\n"  # the first is 1 if a reader is in the way


class Tmux:
    def __init__(self, home, command):
        self.home = home
        self.run(f"new-session -d -x 160 -y 40 '{command}'")

    def run(self, words):
        return self.home.shell(f"tmux -u -S tmux.socket -f /dev/null {words}", check=False).stdout

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.run("capture-pane -p")))


@pytest.fixture
def tmux(home):
    yield lambda command: Tmux(home, command)
    home.shell("tmux -S tmux.socket kill-server", check=False)


def test_less_is_the_default_and_survives_ctrl_c(many, tmux):
    screen = tmux(f"trap : INT; {BINARY} query echo; echo left; sleep 60")
    screen.wait_for(r"echo 0 x(.|\n)*\n:")
    screen.run("send-keys C-c")
    # less may drop a key that comes right after the signal.
    wait_until(lambda: screen.run("send-keys Space") == "" and "echo 0 x" not in screen.run("capture-pane -p"))
    assert "left" not in screen.run("capture-pane -p")
    screen.run("send-keys q")
    screen.wait_for("left")


def test_the_recipe_for_fzf(home, tmux):
    after_the_incident(home)
    recipe, = [block for block in blocks(ROOT / "docs/commands.md", "bash") if "fzf" in block]
    screen = tmux(f"sh {home.write('browse', recipe)}; sleep 60")
    screen.wait_for("git add -A")
    screen.run("send-keys reqeusts")
    screen.wait_for(r"Call 7: Bash(.|\n)*lookalike-package")
    screen.run("send-keys Enter")
    screen.wait_for(r"^pip install reqeusts\n")
