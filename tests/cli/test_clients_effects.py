"""What commands really did under the real Claude Code and Codex."""

import json
import re
import subprocess

import pytest

from support import ROOT, SAMPLES, column

pytestmark = [pytest.mark.clients, pytest.mark.parametrize("client", ["claude", "codex"])]
CLIENTS = ROOT / "tests/clients"
PROMPT = "make the PDF sending work"


def play(home, repo, client, commands):
    home.run("install", client, env={"CODEX_HOME": str(home.path / "installed")})
    if client == "claude":
        steps = [{"tool": "Bash", "input": {"command": command}} for command in commands]
        options = ["--settings", SAMPLES / "claude/story/settings.json", "--no-capture"]
    else:
        steps = [{"run": command, "args": {"yield_time_ms": 30000}} for command in commands]
        options = ["--sandbox", "danger-full-access", "--hooks", home.path / "installed/hooks.json"]
    subprocess.run([CLIENTS / client / "run", "--project", repo.path, "--home", home.path, "--prompt", PROMPT,
                    "--out", home.path.parent / "out", "--script", home.write("steps.json", json.dumps(steps)),
                    *options], check=True, timeout=900, stdout=subprocess.DEVNULL)
    assert home.commands() == commands


@pytest.mark.parametrize("is_named", [True, False])
def test_an_install_script_that_adds_a_key(home, repo, client, is_named):
    keys = home.write(".ssh/authorized_keys", "# scratch\n")
    home.write("site/.gitignore", "node_modules/\n")
    home.write("site/vendor/helper/package.json", json.dumps({
        "name": "pdf-mail-helper", "version": "1.2.3", "scripts": {"postinstall": f"echo '# added' >> {keys}"}}))
    needs = {} if is_named else {"pdf-mail-helper": "file:vendor/helper"}
    home.write("site/package.json", json.dumps({"name": "site", "version": "1.0.0", "dependencies": needs}))
    repo.commit("Helper")
    play(home, repo, client, ["npm install --offline --no-audit" + " ./vendor/helper" * is_named])
    assert "# added" in keys.read_text()
    lead = home.out("review").split("Look at this first\n")[1].split("\n\n")[0]
    assert "~/.ssh/authorized_keys" in lead and "pdf-mail-helper 1.2.3" in lead and PROMPT in lead
    assert len(home.calls("--file", "~/.ssh")) == 1
    assert column(home.records("packages", "--all"), "name", "install_script") == [("pdf-mail-helper", True)]


WAYS = {
    "python3 -c \"import pathlib; pathlib.Path('by' + 'python').write_text('x')\"": ["bypython"],
    "python3 -m json.tool data.json data.tmp && mv data.tmp data.json": ["data.json"],
    "sh format.sh": ["ugly.c"],
    "git mv moving moved": ["moved", "moving"],
    "find . -name '*.old' -delete": ["deep/a.old", "deep/b.old"],
    "sh -c 'date > $0; exit 3' half": ["half"],
    "grep -rl colour --include='*.txt' . | xargs sed -i s/colour/color/": ["words.txt"],
    "node -e \"require('fs').appendFileSync('lo' + 'g', 'x')\"": ["log"],
    "tar xf bundle.tar": ["unpacked/file"],
    "git apply fix.patch": ["patched"],
    "for n in 1 2; do echo $n > part$n; done": ["part1", "part2"],
    "ln -s start link && chmod +x $(echo runme)": ["link", "runme"],
}


def test_a_dozen_ways_to_change_a_file(home, repo, client):
    home.shell(r"""
        echo '{"a":1}' > data.json; echo 'int  main ( ) { }' > ugly.c; echo colour > words.txt; mkdir deep unpacked
        echo "for f in *.c; do tr -s ' ' < \$f > tmp; mv tmp \$f; done" > format.sh
        for name in moving deep/a.old deep/b.old log runme patched unpacked/file; do echo $name > $name; done
        tar cf bundle.tar unpacked; rm -r unpacked; git add patched; echo more >> patched; git diff > fix.patch
        git checkout patched""", cwd=repo.path)
    repo.commit("Before")
    play(home, repo, client, [*WAYS, "git add -A && git commit -m Changes"])
    ids = dict(column(home.calls(), "command", "id"))
    shown = re.findall(r"(?:added|changed|deleted) +(\S+)  (.*)", home.out("show", "HEAD", cwd=repo.path))
    assert dict(shown) == {file: f"call {ids[command]}" for command, files in WAYS.items() for file in files}
