"""Times `packages --match` on a year in which agents ran npm 2,000 times, beside jq on the same lock files."""

import argparse
import base64
import json
import os
import random
import statistics
import subprocess
import tempfile
from datetime import datetime, timezone
from pathlib import Path

from timing import in_turns, seconds, seconds_and_megabytes
from workload import CALLS_PER_SESSION, TOOLS, Record, Workload

PACKAGES = 1500
VERSIONS = 200
INSTALLS = 2000
LISTED = 1000
YEAR = 365 * 24 * 3600
START = 1_767_225_600  # 2026-01-01


class Project:
    """A package-lock.json that gains one package, and updates five, with each version."""

    def __init__(self) -> None:
        self.rng = random.Random(1)
        self.entries: dict[str, Record] = {}
        for number in range(PACKAGES):
            self.put(f"package-{number}", "1.0.0")

    def put(self, name: str, version: str, needs: list[str] | None = None) -> None:
        needs = needs or [f"package-{self.rng.randrange(PACKAGES)}" for _ in range(self.rng.choice([0, 0, 1, 3, 6]))]
        self.entries[name] = {
            "version": version, "resolved": f"https://registry.npmjs.org/{name}/-/{name}-{version}.tgz",
            "integrity": "sha512-" + base64.b64encode(self.rng.randbytes(64)).decode(), "license": "MIT",
            "dependencies": {need: "^1.0.0" for need in needs}, "engines": {"node": ">=18"}}

    def change(self, number: int) -> None:
        """`added-N` takes the place of the one before, and needs the five that are updated."""
        updated = [f"package-{number * 5 + offset}" for offset in range(5)]
        for name in updated:
            self.put(name, f"1.{number}.1")
        self.entries.pop(f"added-{number - 1}", None)
        self.put(f"added-{number}", "1.0.0", updated)

    def text(self) -> str:
        packages = {f"node_modules/{name}": entry for name, entry in sorted(self.entries.items())}
        return json.dumps({"name": "site", "lockfileVersion": 3, "packages": {"": {}, **packages}}, indent=2) + "\n"


def make_repository(repo: Path, times: list[int]) -> list[str]:
    """A commit with a new version of the lock file at each time. Returns their hashes."""
    project, stream = Project(), []
    for number, time in enumerate(times):
        project.change(number)
        stream.append(f"commit refs/heads/main\ncommitter Dev <dev@example.com> {time} +0000\n"
                      f"data <<.\nAdd {number}\n.\nM 644 inline package-lock.json\ndata <<.\n{project.text()}.\n")
    subprocess.run(["git", "init", "-q", "-b", "main", repo], check=True)
    subprocess.run(["git", "-C", repo, "fast-import", "--quiet"], input="".join(stream), text=True, check=True)
    return subprocess.check_output(["git", "-C", repo, "rev-list", "--reverse", "main"], text=True).split()


def write_history(folder: Path, calls: int) -> None:
    """Each version comes from `npm install` and a commit, after nine runs of `npm ci`. The rest is the usual work."""
    repo = folder / "repo"
    per_version, per_install = calls // VERSIONS, calls // INSTALLS

    def time_of(call: int) -> int:
        return START + call * YEAR // calls

    hashes = make_repository(repo, [time_of((number + 1) * per_version - 1) + 1 for number in range(VERSIONS)])
    workload = Workload(repo)

    def use_at(call: int) -> tuple[str, Record, str]:
        version, place = divmod(call, per_version)
        if place == per_version - 1:
            return "Bash", {"command": f"git commit -am 'Add {version}'"}, f"[main {hashes[version][:9]}] Add {version}"
        if place == per_version - 2:
            return "Bash", {"command": f"npm install added-{version}"}, "added 1 package, and changed 5 packages in 2s"
        if place % per_install == 0 and place // per_install < INSTALLS // VERSIONS - 1:
            return "Bash", {"command": "npm ci"}, "added 1501 packages in 9s"
        tool = workload.rng.choice(TOOLS)
        use = workload.use(tool)
        while any(word in use.given.get("command", "") for word in ("npm install", "pip install", "npx")):
            use = workload.use(tool)
        if tool == "Bash":
            return tool, use.given, use.output
        return tool, {"file_path": use.given.get("file_path", "")}, ""  # what other tools gave is never read

    (folder / "transcripts").mkdir()
    for first in range(0, per_version * VERSIONS, CALLS_PER_SESSION):
        common = {"sessionId": workload.new_id(), "cwd": str(repo), "gitBranch": "main"}
        records = []
        for call in range(first, min(first + CALLS_PER_SESSION, per_version * VERSIONS)):
            tool, given, output = use_at(call)
            stamp = datetime.fromtimestamp(time_of(call), timezone.utc).isoformat()
            messages: list[tuple[str, object]] = [
                ("assistant", [{"type": "tool_use", "id": f"toolu_{call:024}", "name": tool, "input": given}]),
                ("user", [{"type": "tool_result", "tool_use_id": f"toolu_{call:024}", "content": output}])]
            if call % 25 == 0:
                messages.insert(0, ("user", workload.fill("make the {w} of {w} work with {w}")))
            records += [{**common, "type": role, "uuid": f"{call}-{number}", "timestamp": stamp,
                         "message": {"role": role, "content": content}}
                        for number, (role, content) in enumerate(messages)]
        (folder / f"transcripts/{first:07}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))

    # Every name is in the lock file, and one in fifty in a version that came in.
    (folder / "advisory.csv").write_text("Package,Version\n" + "".join(
        f"package-{number},{f'1.{number // 5}.1' if number % 50 == 0 else '9.9.9'}\n" for number in range(LISTED)))
    (folder / "versions.txt").write_text("".join(f"{commit}:package-lock.json\n" for commit in hashes))


def measure(binary: Path, folder: Path, calls: int) -> tuple[float, float, float]:
    """Our seconds, jq's seconds, and our megabytes."""
    cmdwake = [str(binary), "--db", str(folder / "store/audit.db")]
    if not (folder / "store").exists():
        write_history(folder, calls)
        seconds([*cmdwake, "import", folder / "transcripts"])
    match = [*cmdwake, "packages", "--match", str(folder / "advisory.csv")]
    answer = subprocess.run([*match, "--format", "jsonl"], capture_output=True, text=True)
    found = {json.loads(line)["name"] for line in answer.stdout.splitlines()}
    if answer.returncode != 1 or found != {f"package-{number}" for number in range(0, LISTED, 50)}:
        raise SystemExit(f"the answer is wrong: {sorted(found)}\n{answer.stderr}")

    ours = ["sh", "-c", '"$@"; [ $? = 1 ]', "sh", *match]
    jq = ["sh", "-c", 'xargs git -C "$1/repo" show <"$1/versions.txt" | jq empty', "sh", str(folder)]
    our_times, jq_times = in_turns(5, lambda _: seconds(ours), lambda _: seconds(jq))
    return statistics.median(our_times), statistics.median(jq_times), seconds_and_megabytes(ours)[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench advisory", description=__doc__)
    parser.add_argument("--calls", type=int, default=1_000_000, help="the size of the history; 20000 is quick")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the history here, and use it again")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cmdwake-bench-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        os.environ.pop("XDG_CONFIG_HOME", None)
        os.environ.update(HOME=str(folder), TZ="UTC")
        ours, jq, megabytes = measure(options.binary.resolve(), folder, options.calls)
    print(f"{options.calls:,} calls\n\n| Work / peer | Measured | Ratio |\n|---|---|---|")
    work = "`packages --match` / the lock files through `jq empty`"
    print(f"| {work} | {ours:.3g} s / {jq:.3g} s | {ours / jq:.2g} |")
    print(f"| `packages --match`, memory | {megabytes:.0f} MB | |")


if __name__ == "__main__":
    main()
