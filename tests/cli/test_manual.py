"""The manual, the help, the man page and the completions say what the program does."""

import json
import re
import subprocess

import pytest

from manual import PAGES, blocks, blocks_in, scenes
from support import BINARY, ROOT
from terminal import on_terminal


def each_scene_with(language):
    return pytest.mark.parametrize("set_up, examples", [
        pytest.param(set_up, blocks_in(text, language), id=f"{page.name}-{set_up.__name__}")
        for page in PAGES for set_up, text in scenes(page) if blocks_in(text, language)])


@each_scene_with("sh")
def test_the_examples_run(home, set_up, examples):
    repo = set_up(home)
    for example in examples:
        example = re.sub(r"cmdwake doctor(?! --fix)", "cmdwake doctor || [ $? = 1 ]", example)  # Codex awaits trust
        result = home.shell("set -e\n" + example, cwd=repo.path, check=False)
        assert result.returncode == 0, example + result.stdout


@each_scene_with("console")
def test_the_output_is_what_the_manual_shows(home, set_up, examples):
    repo = set_up(home)
    for example in examples:
        command, output = example.removeprefix("$ ").split("\n", 1)
        shown = on_terminal(home, command, 96, cwd=repo.path, NO_COLOR="1").replace(str(home.path), "/home/dev")
        assert re.sub(r"(?m)^(Host +).*", r"\1laptop", shown) == output


def test_the_example_settings_are_valid(home):
    home.configure(*blocks(ROOT / "docs/commands.md", "toml"))
    assert "config.toml" not in home.run("query").stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text()):
        path = page.parent / target
        assert path.exists()
        assert not section or f"# {section.replace('-', ' ')}\n" in path.read_text().lower().replace("'", "")


def test_the_manual_is_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= 15000


def test_each_rule_is_documented(home):
    rules = re.search(r"with this finding: (.*) \(", home.out("query", "--help"))[1].split(", ")
    assert re.findall(r"(?m)^\| `([a-z-]+)` \| [hml]", (ROOT / "docs/review.md").read_text()) == rules


def test_the_demo(home):
    shown = home.shell(str(ROOT / "scripts/demo"), env={"CMDWAKE": str(BINARY)}).stdout
    assert re.search(r"Initial site.*reqeusts +! looks like requests.*exit 1.*Send invoices as PDF.* install\n", shown,
                     re.DOTALL)
    notice, = blocks(ROOT / "README.md", "text")
    assert notice in re.sub(r"show \d+", "show 7", shown)
    assert not home.store.exists()


def command_names(home):
    return re.findall(r"(?m)^  (\w+)  ", home.out("--help"))


def test_each_help_ends_with_examples_whose_options_exist(home):
    manual = "".join(page.read_text() for page in PAGES)
    for name in command_names(home):
        options, examples = home.out(name, "--help").split("\nExamples:\n")
        assert f"cmdwake {name}" in examples and re.search(rf"(`|cmdwake ){name}", manual)
        for example in re.findall(rf"cmdwake {name}[^|\n]*", examples):
            assert all(option in options for option in re.findall(r"--[a-z-]+", example))


def test_a_slip_gets_a_suggestion(home):
    assert "did you mean `cmdwake query`?" in home.run("qeury", status=2).stderr


@pytest.mark.clients
def test_the_man_page_has_every_option(home):
    page = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rHY=0"], input=home.out("manual", "man"),
                          text=True, capture_output=True, check=True)
    assert page.stderr == ""
    for name in command_names(home):
        assert all(word in page.stdout for word in [name, *re.findall(r"--[a-z-]+", home.out(name, "--help"))])


COMPLETERS = {
    "bash": 'bash -c \'. ./script; read -ra COMP_WORDS <<< "$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cmdwake; '
            'echo "${COMPREPLY[@]}"\'',
    "fish": "fish -c 'source script; complete -C $LINE'",
    # zsh completes only on a terminal, so one waits for its prompt, and types the line, a tab and a mark.
    "zsh": "cp script _cmdwake; zsh -fc 'zmodload zsh/zpty; zpty z zsh -f; "
           'zpty -w z "fpath=($PWD \\$fpath); autoload compinit; compinit -u; PS1=RE\\ADY"; zpty -r z _ "*READY*"; '
           'zpty -wn z "$LINE\t@"; zpty -r z shown "*@*"; echo $shown\'',
}


@pytest.mark.clients
@pytest.mark.parametrize("shell", COMPLETERS)
def test_completions(home, shell):
    home.write("script", home.out("manual", shell))
    for line, word in [("que", "query"), ("review --fail-o", "--fail-on"), ("query --outcome den", "denied")]:
        env = {"RUN": COMPLETERS[shell], "LINE": f"cmdwake {line}"}
        assert word in home.shell('timeout 60 sh -c "$RUN"', env=env).stdout


@pytest.mark.parametrize("ranking", [
    "Flask_Login\r\nnumpy\r\nsix\r\n", "\ufeffdownload_count,project\n5,numpy\n1,six\n9,Flask.Login\n",
    json.dumps({"rows": [{"project": name} for name in ["flask-login", "Flask-Login", "numpy"]]})])
def test_refreshing_the_popular_names(home, ranking):
    refresh = f"{ROOT}/scripts/refresh-names pypi {home.write('ranking', ranking)} --folder . --count"
    home.shell(f"{refresh} 2")
    assert "has only" in home.shell(f"{refresh} 9", check=False).stdout
    assert (home.path / "pypi-popular.txt").read_text() == "flask-login\nnumpy\n"
