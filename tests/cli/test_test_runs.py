"""How test runs ended, apart from their exit codes. The runners' own words are tested in unit/effects_test.cpp."""

from support import column

FAILED = "--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\texample.org/site\t0.01s\n"
PASSED = "ok  \texample.org/site\t0.01s\n"


def test_a_listing_shows_the_outcome_and_the_tests(home, agent):
    agent.claim("go test ./... | tail -3", FAILED)
    agent.claim("go test ./... && golangci-lint run", PASSED + "1 issue\n", code=1)
    agent.claim("tail old.log", FAILED)
    assert column(home.calls(), "outcome", "tests") == [("ok", "failed"), ("failed", "passed"), ("ok", None)]
    assert home.commands("--tests", "failed") == ["go test ./... | tail -3"]
    assert "ok      [tests failed] go test" in home.out("query")


def test_a_commit_says_how_the_last_run_before_it_ended(home, repo, agent):
    agent.claim("go test ./...", PASSED)
    agent.claim("go test ./... | tail -3", FAILED)
    agent.claim("go test ./... >/dev/null; true", "")  # a later run, whose result nobody saw
    agent.run("date > a.go")
    agent.run("git add -A && git commit -qm Change")
    agent.claim("go test ./...", PASSED)
    assert (f"failed in the last run with a known result (call {home.calls()[1]['id']}), after which 1 call wrote"
            " its files" in home.out("show", "HEAD", cwd=repo.path))
