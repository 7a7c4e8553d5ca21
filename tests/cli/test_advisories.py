"""Whatever the layout of a list, and whatever was done to it, `--match` never clears a package that it names."""

import json
import os
import random
import re

import pytest
import yaml

from support import Agent, column

INSTALLED = [("chalk", "5.6.1"), ("@ctrl/tiny-color", "4.1.1"), ("lodash.merge", "4.6.2"), ("base64", "2.1.0"),
             ("evil-package", "1.0.0-rc.1"), ("typing_extensions", "4.12.2")]
OTHERS = [("left-pad", "1.3.0"), ("@acme/widget", "0.0.7"), ("debugger", "4.4.2"), ("is-odd", "3.0.1")]
LISTS_PER_SEED = int(os.environ.get("CMDWAKE_LISTS_PER_SEED", 150))

NAME_HEADINGS = ["Package", "package_name", "Name", "Affected package", "Library", "Paket", "IOC", ""]
VERSION_HEADINGS = ["Version", "Malicious version", "versions", "Bad release", "From version", "Build", "Betroffen", ""]
OTHER_HEADINGS = ["Note", "Last good version", "Fixed version", "Source", "Type", "Date", "Other versions", "CVSS",
                  "Status", "Name", "To version"]
REMARKS = ["stealer", "malicious package", "Version removed", "9.9.9", "n/a", "", "all", "2025-11-24", "see above",
           'a "quoted" word', "one, two", "since 0.0.1", "@team", "<b>", "latest"]
NAME_FORMS = ["{}", "{}", "{}", "`{}`", "**{}**", "_{}_", '"{}"', "[{}](https://example.com)", "<td>{}</td>", " {} ",
              "node_modules/{}", "https://example.com/package/{}", "{}:", "{} (npm)", "“{}”", "{}\u00a0", "~~{}~~"]
VERSION_FORMS = ["{}", "{}", "{}", "v{}", "= {}", "0.0.1, {}", "= 0.0.1 || = {}", "{} (removed)", "`{}`", "0.0.1/{}",
                 "0.0.1\n{}", "[{}]", "{}*", "0.0.1 and {}", "=={}"]
JOINTS = ["@", "==", " ", ": ", ",", "-", "\t", " v", " version ", "\n", "\n  - ", " => ", "/", "_", "", " — ", "="]
SENTENCES = ["{0}{1}{2}", "- {0}{1}{2}", "1. {0}{1}{2} was removed", "We found that {0}{1}{2} steals tokens.",
             "{2} {0}", "# {0}{1}{2}", "is-even@0.1.0 # and {0}{1}{2}", "{0}{1}{2}.tgz", "{0}@0.0.1 and also {2}",
             "is-even < 2.0, {0}{1}{2}", "{0}@0.0.1\n{0}{1}{2}", "pkg:npm/{0}@{2}?source=x"]


def table(chance, entries):
    headings = [chance.choice(NAME_HEADINGS), chance.choice(VERSION_HEADINGS),
                *chance.sample(OTHER_HEADINGS, chance.randrange(4))]
    rows = [[chance.choice(NAME_FORMS).format(name), chance.choice(VERSION_FORMS).format(version),
             *chance.choices(REMARKS, k=len(headings) - 2)] for name, version in entries]
    order = chance.sample(range(len(headings)), len(headings))
    rows = [[row[place] for place in order] for row in [headings, *rows][chance.random() < 0.2:]]
    if chance.random() < 0.1:
        rows = list(zip(*rows))
    separator = chance.choice([",", ";", "\t", " | ", "   ", " "])
    if chance.random() < 0.3:
        rows = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows]
    return "".join(separator.join(row) + "\n" for row in rows)


def sentences(chance, entries):
    return "".join(chance.choice(SENTENCES).format(chance.choice(NAME_FORMS).format(name), chance.choice(JOINTS),
                                                   version) + "\n"
                   for name, version in entries)


def document(chance, entries):
    name_key, version_key = chance.choice(NAME_HEADINGS), chance.choice(VERSION_HEADINGS[:-1])
    forms = [
        lambda name, version: {name_key: name, version_key: version},
        lambda name, version: {name_key: name, version_key: ["0.0.1", version], "note": chance.choice(REMARKS)},
        lambda name, version: {"package": {"name": name}, "hits": [{version_key: version}]},
        lambda name, version: {name: version, "name": "worm"},
        lambda name, version: {name: {version_key: [version]}},
        lambda name, version: [name, version],
        lambda name, version: name + chance.choice(JOINTS) + version,
        lambda name, version: {"id": "X-1", "affected": [{"package": {"name": name}, "versions": [version]}]}]
    form = chance.choice(forms)
    records = [(form if chance.random() < 0.8 else chance.choice(forms))(*entry) for entry in entries]
    whole = chance.choice([records, {"packages": records}, {"name": "Worm", "version": "1.0", "data": records}])
    return chance.choice([json.dumps(whole), json.dumps(whole, indent=2), yaml.safe_dump(whole),
                          "".join(json.dumps(record) + "\n" for record in records)])


def damaged(chance, text, name, version):
    """Changes anything but the name and the version themselves."""
    for _ in range(chance.choice([0, 0, 1, 2, 5])):
        kept = {place for word in (name, version) for found in re.finditer(re.escape(word), text)
                for place in range(*found.span())}
        at = chance.choice([place for place in range(len(text)) if place not in kept])
        junk = chance.choice(['"', ",", "\n", "|", "\t", " ", "#", ";", "\r", "'", "\n\n", "{", "…"])
        text = chance.choice([text[:at] + junk + text[at:], text[:at] + junk + text[at + 1:]])
    title = chance.choice(["", "", "Affected packages\n\n", "\ufeff", "Advisory 2025.11, version 3\n", "```\n"])
    text = title + text + chance.choice(["", "", "\nSource: our blog\n", "Package,Version\nis-even,0.1.0\n"])
    return text.replace("\n", chance.choice(["\n", "\n", "\r\n", "\r"]))


@pytest.fixture
def installed(home):
    """Global installs of exact versions, which leave nothing in doubt: a list without them is cleared."""
    Agent(home).claim("npm install -g " + " ".join(f"{name}@{version}" for name, version in INSTALLED))
    home.run("packages", "--match", "-", stdin="Package,Version\nleft-pad,1.3.0\nchalk,5.6.0\n")
    return home


@pytest.mark.parametrize("seed", range(8))
def test_a_list_that_names_an_installed_version_never_clears_it(installed, seed):
    chance = random.Random(seed)
    found = 0
    for _ in range(LISTS_PER_SEED):
        name, version = chance.choice(INSTALLED)
        entries = chance.sample(OTHERS, chance.randrange(4))
        entries.insert(chance.randint(0, len(entries)), (name, version))
        text = damaged(chance, chance.choice([table, table, sentences, document])(chance, entries), name, version)
        status = installed.run("packages", "--match", "-", stdin=text, status=None).returncode
        assert status in (1, 2, 3), text
        found += status == 1
    assert found > 0.8 * LISTS_PER_SEED  # refusing every list would pass too


@pytest.mark.parametrize("text, match", [
    ("Package,Last good version,Malicious version\nchalk,5.6.0,5.6.1\n", "hit"),
    ("Package,Malicious version,Other malicious versions\nchalk,5.6.0,5.6.1\n", "hit"),
    ("Package,Version,Type\nleft-pad,1.3.0,x\nchalk,= 5.6.1,Malicious package\n", "hit"),
    ("chalk@5.6.1,malicious package\n", "hit"), ("We removed chalk@5.6.1 on Monday.\n", "hit"),
    ('{"chalk": "5.6.1", "chalk": "5.6.0"}', "hit"),
    ("id: X-1\naffected:\n- package: {name: chalk, ecosystem: npm}\n  versions:\n  - 5.6.1\n", "hit"),
    ("Package,From version,To version\nchalk,5.6.0,5.6.2\n", "possible"),
    ("Package,Version\nchalk,5.6.0\n,5.6.1\n", "possible"),
    ("chalk@5.6.0 and the later\nrelease 5.6.1 steal tokens\n", "possible"),
    ("\x1b[31mchalk\x1b[0m@5.6.1\n", "hit"),
    ("id: X-1\raffected:\r- package: {name: chalk}\r  versions: [5.6.1]\r", "hit"),
    ("id: X-1\naffected:\n- package: {name: chalk.}\n  versions: [5.6.1]\n", "possible"),
    ("chalk@5.6\n", "possible"), ("chalk@5.6.0+\n", "possible"),
    ('{"id": "X-1", "details": "And chalk@5.6.1.", "affected": [{"package": {"name": "chalc"}}]}', "possible"),
    ("pkg:npm/is-odd#chalk@5.6.1\n", "possible"), ("Package,Version\nchalk,5.6.0\nn/a,5.6.1\n", "possible"),
    ("chalk 5.6.1.tgz\n", "possible"), ("Beware of chalk until further notice.\n", "possible"),
    ("| Package | Version |\n|---|---|\n| [chalk](https://example.com) | 5.6.1 |\n", "possible")])
def test_what_is_understood_is_a_hit_and_the_rest_is_possible(installed, text, match):
    found = installed.records("packages", "--match", "-", stdin=text, status=1)
    assert column(found, "name", "match") == [("chalk", match)]


@pytest.mark.parametrize("text", ['{"components": [{"group": "@ctrl", "name": "tiny-color", "version": "4.1.1"}]}',
                                  "Namespace,Name,Version\nctrl,tiny-color,4.1.1\n"])
def test_a_scope_in_a_field_of_its_own(installed, text):
    assert column(installed.records("packages", "--match", "-", stdin=text, status=1), "name") == ["@ctrl/tiny-color"]


def test_the_place_of_a_name_outside_any_entry_is_told(installed):
    said = installed.run("packages", "--match", "-", stdin="is-odd@3.0.1\nBeware of chalk too.\n", status=1).stderr
    assert "chalk (standard input, line 2)" in said


@pytest.mark.parametrize("text, status", [
    ("Package,Malicious version,Fixed version\nchalk,5.6.0,5.6.1\n", 0),
    ("Advisory of 24.11.2025\n\nPackage,Version,CVSS\nchalk,5.6.0,9.8\n\nSee our blog for more\n", 0),
    ("@types/chalk@5.6.1\nchalk-template@5.6.1\nlodash@4.6.2\n", 0),
    ("chalk@5.6.1-beta.2\n", 0), ("Scope,Package,Version\n@types,chalk,5.6.1\n", 0),
    ("pkg:docker/chalk@5.6.1\n", 0), ("Ecosystem,Package,Version\nMaven,chalk,5.6.1\n", 0),
    ('{"id": "X-1", "details": "Imitates chalk.", "affected": [{"package": {"ecosystem": "npm", "name": "chalc"}}]}',
     0),
    ('{"id": "X-1", "affected": [{"package": {"ecosystem": "Red Hat", "name": "chalk"}, "versions": ["5.6.1"]}]}', 0),
    ("Package,Version\nleft-pad,1.3.0\nch?lk,7.0.0\n", 3), ("left-pad@1.3.0\n?!?\n", 3)])
def test_a_list_that_names_something_else_clears_only_if_all_of_it_was_read(installed, text, status):
    assert installed.out("packages", "--match", "-", stdin=text, status=status) == ""
