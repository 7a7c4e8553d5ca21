"""query --group: what is run most, and what keeps failing."""

import csv
import re

import pytest

from support import Agent, column


@pytest.fixture
def week(home, repo):
    for number in range(3):
        agent = Agent(home, repo, f"session-{number}")
        agent.claim(f"cd web && npm run lint -- --fix{number} | tail",
                    f"checking\n\x1b[31m{number} problems\x1b[0m\n}}\n", 1)
        agent.claim("git status")
    agent.claim("npm run lint", "another reason", 1)
    agent.claim("npm run lint", "all well")
    agent.claim("pytest | tail -1", "=== 1 failed in 0.1s ===")
    agent.use("Read", file_path="a")


def groups(home, *words):
    return column(home.records("query", "--group", *words), "command", "calls", "failed", "sessions", "last_line",
                  "last_line_calls")


def test_the_most_frequent_kind_comes_first(home, week):
    assert groups(home) == [("npm run lint", 5, 4, 3, "2 problems", 3), ("git status", 3, 0, 3, None, 0),
                            ("pytest", 1, 0, 1, None, 0)]
    assert home.records("query", "--group")[0]["newest_id"] == home.calls("lint")[-1]["id"]


def test_filters_choose_the_calls_and_the_limit_counts_rows(home, week):
    assert groups(home, "--failed") == [("npm run lint", 4, 4, 3, "2 problems", 3)]
    assert groups(home, "--tests", "failed") == [("pytest", 1, 1, 1, "=== 1 failed in 0.1s ===", 1)]
    assert groups(home, "--limit", "1") == groups(home)[:1]
    assert groups(home, "--tool", "read") == [("Read", 1, 0, 1, None, 0)]


def test_each_format(home, week):
    assert re.search(r"(?m)^4 +3 +\d+ +npm run lint +3× 2 problems$", home.out("query", "--group", "--failed"))
    assert "| npm run lint | 3× 2 problems |" in home.out("query", "--group", "--format", "markdown")
    assert next(csv.DictReader(home.out("query", "--group", "--format", "csv").splitlines()))["calls"] == "5"


def test_a_table_fits_a_screen_and_says_how_to_get_the_rest(home, agent):
    for number in range(35):
        agent.claim(f"tool{number}", "\x1b]0;title\x07 bad", 1)
    result = home.run("query", "--group")
    assert len(result.stdout.splitlines()) == 31 and "--limit 35" in result.stderr and "\x1b" not in result.stdout
    assert len(home.out("query", "--group", "--limit", "35").splitlines()) == 36


@pytest.mark.parametrize("option", ["--follow", "--count", "-C2"])
def test_options_about_single_calls_are_refused(home, option):
    assert "cannot use --group" in home.run("query", "--group", option, status=2).stderr
