"""Times cmdwake beside its peers on a generated history, and prints one table of ratios."""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import Words, in_turns, medians, seconds, seconds_and_megabytes
from watching import make_tree, time_watched_calls
from workload import CALLS_PER_SESSION, RARE_COMMAND, RARE_OUTPUT, Workload

HOOK = ["hook", "--guard", "--notify"]  # as `install` writes it


def row(work: str, measured: str, result: str = "") -> None:
    print(f"| {work} | {measured} | {result} |", flush=True)


def spelled(duration: float) -> str:
    return f"{duration * 1000:.3g} ms" if duration < 1 else f"{duration:.3g} s"


def ratio(work: str, ours: float, peer: float) -> None:
    row(work, f"{spelled(ours)} / {spelled(peer)}", f"{ours / peer:.2g}" if ours < 10 * peer else f"{ours / peer:.0f}")


def memory(work: str, megabytes: float) -> None:
    row(f"{work}, memory", f"{megabytes:.0f} MB")


class Bench:
    def __init__(self, binary: Path, folder: Path, calls: int, logs: Path | None, repo: Path | None) -> None:
        self.binary, self.folder, self.calls = binary, folder, calls
        self.logs = logs or folder / "full"
        self.logs_to_import: Words = [self.logs, "--repo", repo] if repo else [self.logs]
        self.has_real_logs = logs is not None
        self.transcripts: list[Path] = []

    def generate_history(self) -> None:
        folder = self.folder
        if not (folder / "commands.txt").exists():
            Workload(folder / "repo").write(folder, self.calls, end=int(time.time()) // 3600 * 3600 - 3600)
        self.workload = Workload(folder / "repo", seed=time.time_ns())  # new ids, or a kept store would skip them
        self.transcripts = sorted((folder / "transcripts").iterdir())

    def on(self, store: str, *words: str | Path) -> Words:
        return [self.binary, "--db", self.folder / store / "audit.db", *words]

    def output(self, store: str, *words: str) -> str:
        return subprocess.check_output(self.on(store, *words), text=True, stderr=subprocess.DEVNULL)

    def store_of(self, calls: int) -> str:
        """A store of the newest so many calls."""
        name = f"store-{calls}"
        if not (self.folder / name).exists():
            seconds(self.on(name, "import", *self.transcripts[-calls // CALLS_PER_SESSION:]))
        seconds(self.on(name, "query"))  # fills the cache, which `verify` and another build do away with
        return name

    def emptied(self, name: str) -> str:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return name

    def run_import(self) -> None:
        logs = sorted(self.logs.rglob("*.jsonl"))
        if not logs:
            raise SystemExit(f"there is no .jsonl file in {self.logs}")
        megabytes = sum(path.stat().st_size for path in logs) / 1e6
        importing = self.on("imported", "import", *self.logs_to_import)

        def import_afresh(_: int) -> float:
            self.emptied("imported")
            return seconds(importing, check=False)

        # Real logs may hold a damaged line, for which both programs exit with an error.
        def jq_empty(_: int) -> float:
            return sum(seconds(["jq", "empty", *logs[first:first + 1000]], check=False)
                       for first in range(0, len(logs), 1000))

        ours, jq = (statistics.median(times) for times in in_turns(3, import_afresh, jq_empty))
        calls = int(self.output("imported", "query", "--all", "--count"))
        if calls == 0:
            raise SystemExit(f"no call was imported from {self.logs}")
        ratio(f"Import of {calls:,} calls in {megabytes:.0f} MB, index and cache included / `jq empty`", ours, jq)
        ratio("Import of nothing new / `jq empty`", seconds(importing, check=False), jq)
        self.emptied("imported")
        memory("Import", seconds_and_megabytes(importing, check=False)[1])

    def run_size(self) -> None:
        size = sum(path.stat().st_size for path in (self.folder / self.store_of(self.calls)).iterdir())
        row("Size of a call, with the cache", f"{size / self.calls / 1000:.2g} KB")

    def run_search(self) -> None:
        store = self.store_of(self.calls)
        for work, words in [("Rare substring", ["reqeusts"]),
                            ("Regex with a literal", [r"install\s+req[eu]+sts", "--regex"]),
                            ("Regex with no literal", [r"\s[a-z]{3}[e-u]{2}[q-u]{3}\S{2}$", "--regex"])]:
            ripgrep: Words = ["rg", "--smart-case", words[0], self.folder / "commands.txt"]
            ours, peer = medians(21, self.on(store, "query", "--count", *words), [*ripgrep, "--count"])
            ratio(f"{work}, counted / ripgrep", ours, peer)
            ours, peer = medians(21, self.on(store, "query", *words), ripgrep)
            ratio(f"{work}, listed with commits / ripgrep", ours, peer)

    def run_output(self) -> None:
        """A text that no output holds would add the time for the hints, so this takes a word from one."""
        searches = []
        if self.transcripts:
            searches.append((self.store_of(self.calls), self.folder / "transcripts", RARE_OUTPUT))
        if self.has_real_logs and (self.folder / "imported").exists():
            searches.append(("imported", self.logs, self.rare_text_in("imported")))
        for store, logs, text in searches:
            ours, ripgrep = medians(5, self.on(store, "query", "--output", text), ["rg", "-SF", "-c", text, logs])
            calls = int(self.output(store, "query", "--all", "--count"))
            ratio(f"Rare text in the output of {calls:,} calls / ripgrep on their logs", ours, ripgrep)

    def rare_text_in(self, store: str) -> str:
        for line in self.output(store, "query", "-n", "500", "--format", "jsonl").splitlines():
            if (record := json.loads(line))["type"] == "call":
                shown = json.loads(self.output(store, "show", str(record["id"]), "--format", "jsonl"))
                for text in re.findall(r"[a-z]{4,} [a-z]{4,} [a-z]{4,}", shown["output"] or "")[:1]:
                    if int(self.output(store, "query", "--output", text, "--count")) <= 30:
                        return str(text)
        raise SystemExit("no output holds a rare text")

    def run_query(self) -> None:
        large, small = self.store_of(self.calls), self.store_of(self.calls // 100)
        call = next(record for record in json.loads(self.output(small, "query", "-n", "1000", "--format", "json"))
                    if record["type"] == "call" and record["commit"])
        day = json.loads(self.output(small, "sessions", "-n", "15", "--format", "json"))[0]["started"][:10]
        for work, words in [("Newest 50", []), ("One day", ["--since", day, "--until", day]),
                            ("One session", ["--session", call["session"][:13]]),
                            ("One commit", ["--repo", call["repo"], "--commit", call["commit"]])]:
            ours, peer = medians(21, self.on(large, "query", *words), self.on(small, "query", *words))
            ratio(f"{work} / on a hundredth of the calls", ours, peer)

    def run_whole(self) -> None:
        large, small = self.store_of(self.calls), self.store_of(self.calls // 10)
        for words in [["review"], ["query", "--group"], ["export"], ["query", "--all", "--format", "jsonl"],
                      ["verify"]]:
            ours, megabytes = seconds_and_megabytes(self.on(large, *words))
            tenth = statistics.median(seconds(self.on(small, *words)) for _ in range(3))
            ratio(f"`{' '.join(words)}` / on a tenth of the calls", ours, tenth)
            memory(f"`{' '.join(words)}`", megabytes)
        ours, megabytes = seconds_and_megabytes(self.on(large, "query"))  # `verify` has removed the caches
        ratio("Filling the cache / on a tenth of the calls", ours, seconds(self.on(small, "query")))
        memory("Filling the cache", megabytes)

    def run_news(self) -> None:
        store, repo = self.store_of(self.calls), self.folder / "repo"
        git: Words = ["git", "-C", repo, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        seconds([*git, "read-tree", "--reset", "-u", "HEAD"])
        payloads = self.workload.payloads()

        def after_news(question: Words) -> float:
            for payload in itertools.islice(payloads, 200):
                seconds(self.on(store, *HOOK), payload)
            (repo / "file0").write_text(self.workload.new_id())
            seconds([*git, "-c", "gc.auto=0", "commit", "-am", "Change"])
            return seconds(question)

        def compare(words: list[str], rounds: int) -> None:
            question = self.on(store, *words)
            after, again = in_turns(rounds, lambda _: after_news(question), lambda _: seconds(question))
            ratio(f"`{' '.join(words[:2])}` after 100 new calls and a commit / with nothing new",
                  statistics.median(after), statistics.median(again))

        after_news(self.on(store, "query"))  # the first hook there makes a new workplace
        compare(["query"], 11)
        compare(["show", "HEAD", "--repo", str(repo)], 11)
        compare(["review"], 3)

    def run_hook(self) -> None:
        hook, fresh = self.on(self.store_of(self.calls), *HOOK), self.on(self.emptied("empty"), *HOOK)
        nothing = self.folder / "nothing"
        subprocess.run(["c++", "-O2", "-static", "-x", "c++", "-o", nothing, "-"], input=b"int main() {}", check=True)
        payloads = list(itertools.islice(self.workload.payloads(watched=False), 1001))
        install = {**json.loads(payloads[0]), "tool_name": "Bash", "tool_input": {"command": RARE_COMMAND}}
        os.sync()
        ours, jq, empty, floor, guard = in_turns(
            1000, lambda n: seconds(hook, payloads[n]),
            lambda n: seconds(["jq", "-r", ".tool_input.command"], payloads[n], self.folder / "command-log.txt"),
            lambda n: seconds(fresh, payloads[n]), lambda n: seconds([nothing], payloads[n]),
            lambda n: seconds(fresh, json.dumps({**install, "tool_use_id": self.workload.new_id()}).encode()))
        median = statistics.median
        ratio("Hook / the jq one-liner", median(ours), median(jq))
        ratio("Hook / an empty static program", median(ours), median(floor))
        ratio("Hook's 99th percentile / jq's median", statistics.quantiles(ours, n=100)[-1], median(jq))
        ratio("Hook / on an empty store", median(ours), median(empty))
        ratio("Hook on an install, which the guard checks / jq", median(guard), median(jq))
        memory("Hook", seconds_and_megabytes(hook, payloads[-1])[1])

    def run_watch(self) -> None:
        rounds = 200
        store = self.emptied("watched")
        for files in (1000, 10000):
            root = self.folder / f"tree-{files}"
            if not root.exists():
                make_tree(root, files)
            ours, status = time_watched_calls(self.on(store, *HOOK), root, rounds)
            ratio(f"Both hooks of a watched call, with {files:,} files / `git status`", ours, status)
        calls = json.loads(self.output(store, "query", "-n", str(2 * rounds), "--format", "json"))
        if sum(call.get("changed_count") == 1 for call in calls) != 2 * rounds:
            raise SystemExit("the hooks did not see each change")

    def report_contention(self, work: str, store: str, payloads: list[bytes], times: list[float]) -> None:
        session = json.loads(payloads[0])["session_id"]
        stored = self.output(store, "query", "--session", session, "--outcome", "ok", "--count")
        lost = len(times) // 2 - int(stored)
        row(f"Hook {work}, worst", f"{spelled(max(times))}; {lost} of {len(times):,} events lost")

    def run_contention(self) -> None:
        store = self.store_of(self.calls)
        hook = self.on(store, *HOOK)
        payloads = list(itertools.islice(self.workload.payloads(), 3200))
        with ThreadPoolExecutor(32) as writers:
            times = list(writers.map(lambda payload: seconds(hook, payload), payloads))
        self.report_contention("among 32 writers", store, payloads, times)

        more = self.folder / "more.jsonl"
        more.write_text("".join(self.workload.transcript(10 ** 9 + n * 6000, [], []) for n in range(100)))
        payloads, times = list(itertools.islice(self.workload.payloads(), 3200)), []
        with subprocess.Popen(self.on(store, "import", more), stdout=subprocess.DEVNULL) as importer:
            while importer.poll() is None and len(times) < len(payloads):
                times += [seconds(hook, payload) for payload in payloads[len(times):][:2]]
        self.report_contention("during an import", store, payloads, times)


def main() -> None:
    # Those that add calls come last.
    parts = ["import", "size", "search", "output", "query", "whole", "news", "hook", "watch", "contention"]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="run just this part; repeatable")
    parser.add_argument("--calls", type=int, default=1_000_000, help="the size of the history; 20000 is quick")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the history here, and use it again")
    parser.add_argument("--logs", type=Path, metavar="DIR",
                        help="time the import on these real logs, such as ~/.claude/projects; they are only read")
    parser.add_argument("--repo", type=Path, metavar="DIR", help="tie those logs to this clone")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cmdwake-bench-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        for name in ("XDG_CONFIG_HOME", "RIPGREP_CONFIG_PATH"):
            os.environ.pop(name, None)
        os.environ.update(HOME=str(folder), TZ="UTC")
        bench = Bench(options.binary.resolve(), folder, options.calls, options.logs and options.logs.resolve(),
                      options.repo and options.repo.resolve())
        needs_no_history = {"import", "output", "watch"} if options.logs else {"watch"}
        if not needs_no_history.issuperset(options.only or parts):
            bench.generate_history()
            print(f"{options.calls:,} calls\n")
        print("| Work / peer | Measured | Ratio |\n|---|---|---|")
        for part in options.only or parts:
            getattr(bench, f"run_{part}")()


if __name__ == "__main__":
    main()
