"""The search index only narrows a search: results equal a plain scan."""

import random
import re

from support import Agent, lines, transcript_call

LETTERS = "aAbBsSſkKKßẞσςΣéÉ世😀 \"'*-:()\n\0"


def test_a_search_equals_a_plain_scan(home):
    rng = random.Random(6)
    commands = ["x" + "".join(rng.choices(LETTERS, k=rng.randrange(30))) for _ in range(600)]
    home.run("import", "-", stdin=lines(*(record for number, command in enumerate(commands[:500])
                                          for record in transcript_call(number, command))))
    agent = Agent(home)
    home.hook(lines(*map(agent.finished, commands[500:])))
    assert home.sql("SELECT count(*) FROM calls WHERE id > (SELECT last_id FROM search_extent)") == [(100,)]

    def piece():
        command = rng.choice(commands).replace("\0", "")
        start = rng.randrange(len(command))
        text = command[start:start + rng.randint(1, 7)]
        return text.lower() if rng.random() < 0.6 else text

    def quoted(text):
        return re.sub(r"([*()])", r"\\\1", text)

    for _ in range(150):
        literal = piece()
        shape = rng.choice(["{}|{}", "{}.*{}", "({})?{}", "^x{}|{}+"]).format(quoted(piece()), quoted(piece()))
        for words, regex in [([literal], quoted(literal)), ([shape, "--regex"], shape)]:
            matcher = re.compile(regex, 0 if any(c.isupper() for c in regex) else re.IGNORECASE)
            found = home.out("query", "--count", *words[1:], "--", words[0])
            assert int(found) == sum(bool(matcher.search(command)) for command in commands), words


def test_a_command_that_changes_after_it_was_indexed_is_found(home):
    start = transcript_call(1, "echo planned")[0]
    home.run("import", "-", stdin=lines(start))
    Agent(home).send("PostToolUse", tool_use_id=start["message"]["content"][0]["id"], tool_name="Bash",
                     tool_input={"command": "echo rewritten"}, tool_response={})
    assert (home.commands("rewritten"), home.commands("planned")) == (["echo rewritten"], [])
    home.run("verify")


def test_the_end_of_a_turn_fills_the_index(home):
    agent = Agent(home)
    home.hook(lines(*(agent.finished(f"echo {number}") for number in range(300))))
    assert home.sql("SELECT last_id FROM search_extent") == [(0,)]
    agent.stop()
    assert home.sql("SELECT last_id FROM search_extent") == [(300,)]
