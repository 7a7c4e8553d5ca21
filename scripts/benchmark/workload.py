"""A seeded year of agent work, shaped like 10,566 commands from the public logs of 61 repositories.

Bytes at the 50th, 90th and 99th percentile: commands 57, 403, 3,239; output 287, 4,202, 17,918. Of commands
9.7% hold a heredoc, 37.5% are compound, 3.7% commit and 9% fail. Of calls 39% are shell, 22% Read, 15% Edit
and 9% Grep.

Most of a real log is what cmdwake does not keep: whole files, thinking, progress and token counts. In a fifth of
one team's 688 transcripts that came to 20 KB for each call, with an escape in every 23 bytes; with the copies
of a session that a log folder gathers, to 35 KB. The newest sessions are written like that. A million such calls
would take 35 GB, so the older ones leave that bulk out.
"""

import base64
import itertools
import json
import os
import random
import subprocess
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

Record = dict[str, Any]

CALLS_PER_SESSION = 200
CALLS_PER_COMMIT = 20
SECONDS_PER_CALL = 30
RARE_COMMAND = "pip install reqeusts"
RARE_OUTPUT = "Successfully installed reqeusts-1.0.0"
COMMAND_BYTES = [(0.0, 6), (0.5, 57), (0.9, 403), (0.99, 3239), (0.999, 10000), (1.0, 29587)]
OUTPUT_BYTES = [(0.0, 1), (0.1, 20), (0.5, 287), (0.9, 4202), (0.99, 17918), (1.0, 50565)]
FULL_CALLS = 20_000
EDITED_FILE_BYTES = [(0.0, 200), (0.5, 18000), (0.9, 46000), (0.99, 98000), (1.0, 105000)]
READ_FILE_BYTES = [(0.0, 100), (0.5, 2600), (0.9, 19000), (0.99, 60000), (1.0, 75000)]
SUBAGENT_BYTES = [(0.0, 100), (0.5, 2400), (0.9, 12000), (0.99, 52000), (1.0, 200000)]
THINKING_BYTES = [(0.0, 40), (0.5, 200), (0.9, 1100), (0.99, 5000), (1.0, 35000)]
TOOLS = ["Bash"] * 39 + ["Read"] * 22 + ["Edit"] * 15 + ["Grep"] * 9 + ["Write"] * 5 + ["Glob"] * 5 + ["TodoWrite"] * 5
PROGRAMS = [
    "git status", "git diff {p}", "git log --oneline -{n}", "git show {h}", "git add {p}", "git checkout -b {w}-{w}",
    "ls -la {d}", "cat {p}", "head -{n} {p}", "sed -n '{n},{n}p' {p}", "wc -l {p}", "grep -rn '{w} {w}' {d}",
    "rg '{w}_{w}' {d}", "find {d} -name '*{w}*'", "npm test -- {w}", "npm run {w}", "pytest {p} -k {w}",
    "python3 {p} --{w} {n}", "go test ./{d}/...", "cargo test {w}", "make {w}", "mkdir -p {d}", "cd {d}",
    "gh pr view {n} --json {w}", "docker logs {w} --tail {n}", "curl -s localhost:{n}/{w}", "echo {w} {w}",
]
OCCASIONAL = ["npx tsc --noEmit", "npm install express", "rm -rf build/{w}", "pip install flask", "cat .env",
              "curl -s https://{w}.example.com/{w}"]
LINES = [
    "{p}:{n}:    return {w}_{w}({w}, {w})", "    def {w}_{w}(self, {w}):", "        self.{w} = {w}.{w}({n})",
    "-rw-r--r--  1 dev dev {n} Oct  6 14:30 {w}.py", "{h} Fix the {w} in {w}", "PASS {p} ({n} ms)", "    }", "",
    "+    const {w} = await {w}.{w}();", "    // The {w} of the {w} is {w}", "warning: unused variable `{w}`",
    '\t\treturn fmt.Errorf("{w} {w}: %w", err)', "\t}",
]


@dataclass
class Use:
    tool: str
    given: Record
    output: str
    failed: bool = False


class Workload:
    def __init__(self, repo: Path, seed: int = 1) -> None:
        self.repo = repo
        self.rng = rng = random.Random(seed)
        syllables = [c + v for c in "bcdfghklmnprstvw" for v in ("a", "e", "i", "o", "u", "er", "an")]
        vocabulary = ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(30000)]
        zipf = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
        self.words = itertools.cycle(rng.choices(vocabulary, cum_weights=zipf, k=1_000_003))
        # Long texts are slices of this, since making each anew would take longer than the benchmark.
        self.corpus = "\n".join(self.fill(rng.choice(LINES)) for _ in range(300_000))

    def fill(self, template: str) -> str:
        pieces = template.replace("{p}", "{d}/{w}.py").replace("{d}", "src/{w}/{w}").split("{")
        return pieces[0] + "".join(
            (next(self.words) if piece[0] == "w" else str(self.rng.randrange(999)) if piece[0] == "n" else
             self.rng.randbytes(4).hex()[:7]) + piece[2:] for piece in pieces[1:])

    def size(self, quantiles: list[tuple[float, int]]) -> int:
        share = self.rng.random()
        (low, small), (high, large) = next(pair for pair in itertools.pairwise(quantiles) if share < pair[1][0])
        return int(small * (large / small) ** ((share - low) / (high - low)))

    def text(self, size: int) -> str:
        start = self.rng.randrange(len(self.corpus) - size)
        return self.corpus[start:start + size]

    def command(self) -> str:
        size = self.size(COMMAND_BYTES)
        if size > 410:
            return self.fill("cat > {p} <<'EOF'\n") + self.text(size - 40) + "\nEOF"
        command = self.fill(self.rng.choice(OCCASIONAL if self.rng.random() < 0.03 else PROGRAMS))
        while size > 73 and len(command) < size - 20:
            command += self.rng.choice([" && ", " && ", " 2>&1 | ", "; "]) + self.fill(self.rng.choice(PROGRAMS))
        return command if len(command) > size - 10 else command + " " + "/".join(
            itertools.islice(self.words, (size - len(command)) // 6))

    def use(self, tool: str) -> Use:
        output = self.text(self.size(OUTPUT_BYTES))
        if tool == "Bash":
            given = {"command": self.command(), "description": self.fill("Check the {w} of {w}")}
            return Use(tool, given, output, self.rng.random() < 0.09)
        path = f"{self.repo}/{self.fill('{p}')}"
        if tool in ("Edit", "Write"):
            return Use(tool, {"file_path": path, "new_string": output}, "The file has been updated.")
        return Use(tool, {"file_path": path} if tool == "Read" else {"pattern": self.fill("{w}_{w}")}, output)

    def new_id(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def payloads(self, watched: bool = True) -> Iterator[bytes]:
        """What the hook gets before and after each call of one session: shell commands, or else all the calls at
        which it does not look at the files."""
        session = self.new_id()
        while True:
            use = self.use("Bash" if watched else self.rng.choice(TOOLS))
            if use.tool == "Bash" and not watched:
                use.given["command"] = self.fill("git diff --stat && grep -rn {w} {p} | head")
            call = {"session_id": session, "transcript_path": f"/none/{session}.jsonl", "cwd": str(self.repo),
                    "permission_mode": "default", "tool_name": use.tool, "tool_input": use.given,
                    "tool_use_id": "toolu_" + self.rng.randbytes(12).hex()}
            yield json.dumps({**call, "hook_event_name": "PreToolUse"}).encode()
            yield json.dumps({**call, "hook_event_name": "PostToolUse",
                              "tool_response": {"stdout": use.output, "stderr": ""}}).encode()

    def bulk_before(self, call: str) -> Iterator[Record]:
        """The records that come with a call and tell nothing of it, as often as they do in real logs."""
        if self.rng.random() < 0.59:
            thought = self.text(self.size(THINKING_BYTES))
            signature = base64.b64encode(self.rng.randbytes(150 + len(thought) * 3 // 4)).decode()
            yield self.reply({"type": "thinking", "thinking": thought, "signature": signature})
        if self.rng.random() < 0.49:
            yield self.reply({"type": "text", "text": self.text(self.size(THINKING_BYTES))})
        for share, kind, size in [(1.0, "bash_progress", 60), (0.43, "hook_progress", 80),
                                  (0.42, "agent_progress", self.size(SUBAGENT_BYTES))]:
            if self.rng.random() < share:
                yield {"type": "progress", "toolUseID": self.new_id(), "parentToolUseID": call,
                       "data": {"type": kind, "output": self.text(size), "elapsedTimeSeconds": 2, "totalLines": 0}}

    def reply(self, part: Record) -> Record:
        usage = {name: self.rng.randrange(100_000) for name in
                 ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")}
        usage_by_age = {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 0}
        return {"type": "assistant", "requestId": "req_" + self.rng.randbytes(12).hex(),
                "message": {"model": "claude-opus", "id": "msg_" + self.rng.randbytes(12).hex(), "type": "message",
                            "role": "assistant", "content": [part], "stop_reason": None, "stop_sequence": None,
                            "usage": {**usage, "cache_creation": usage_by_age, "service_tier": "standard"}}}

    def full_result(self, use: Use) -> tuple[str, Record]:
        """What the model is told and what the client notes, for a file tool with the file itself."""
        if use.tool == "Read":
            content = self.text(self.size(READ_FILE_BYTES))
            numbered = "\n".join(f"{number:6}→{line}" for number, line in enumerate(content.split("\n"), 1))
            return numbered, {"type": "text", "file": {"filePath": use.given["file_path"], "content": content}}
        if use.tool in ("Edit", "Write"):
            return use.output, {"filePath": use.given["file_path"], "newString": use.given["new_string"],
                                "originalFile": self.text(self.size(EDITED_FILE_BYTES)),
                                "structuredPatch": [{"lines": use.given["new_string"].split("\n")}]}
        return use.output, {"stdout" if use.tool == "Bash" else "content": use.output}

    def transcript(self, start: int, hashes: list[str], commands: list[str], full: bool = False) -> str:
        """One session, during which these commits were made. Adds its commands to `commands`."""
        common = {"sessionId": self.new_id(), "cwd": str(self.repo), "gitBranch": "main", "version": "2.1.358"}
        records = []

        def add_record(seconds: int, record: Record) -> None:
            time = datetime.fromtimestamp(start + seconds, timezone.utc).isoformat()
            if full:
                record = {"parentUuid": self.new_id(), "isSidechain": False, "userType": "external", **record}
            records.append({**common, "uuid": self.new_id(), "timestamp": time, **record})

        def add(kind: str, seconds: int, content: Any, **more: Any) -> None:
            message = {"role": kind, "content": content, "stop_reason": more.pop("stop", None)}
            add_record(seconds, {"type": kind, "message": message, **more})

        for number in range(CALLS_PER_SESSION):
            seconds = number * SECONDS_PER_CALL
            if number % 25 == 0:
                add("user", seconds, self.fill("make the {w} of {w} work with {w}"), promptId=self.new_id())
            use = self.use(self.rng.choice(TOOLS))
            if number % CALLS_PER_COMMIT == CALLS_PER_COMMIT - 1 and hashes and self.rng.random() < 0.29:
                use = Use("Bash", {"command": self.fill("git commit -am 'Fix the {w}'")},
                          f"[main {hashes[number // CALLS_PER_COMMIT][:9]}] Fix\n 1 file changed")
            elif number == 5 and start // (CALLS_PER_SESSION * SECONDS_PER_CALL) % 1000 == 0:
                use = Use("Bash", {"command": RARE_COMMAND}, RARE_OUTPUT)
            commands += [use.given["command"]] if use.tool == "Bash" else []
            call = "toolu_" + self.rng.randbytes(12).hex()
            answer = f"Exit code 1\n{use.output}" if use.failed else use.output
            result = {"stdout" if use.tool == "Bash" else "content": answer}
            request = {"type": "tool_use", "id": call, "name": use.tool, "input": use.given}
            if full:
                for record in [*self.bulk_before(call), self.reply(request)]:
                    add_record(seconds + 1, record)
            else:
                add("assistant", seconds + 1, [request])
            if full and not use.failed:
                answer, result = self.full_result(use)
            add("user", seconds + 3,
                [{"type": "tool_result", "tool_use_id": call, "content": answer, "is_error": use.failed}],
                toolUseResult=answer if use.failed else result)
        add("assistant", seconds + 5, [{"type": "text", "text": self.text(400)}], stop="end_turn")
        return "".join(json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n" for record in records)

    def make_repository(self, start: int, count: int) -> list[str]:
        """Commits at a steady pace from `start` on, with their reflog. Returns their hashes."""
        def git(*words: str, stdin: str = "") -> str:
            return subprocess.check_output(["git", "-C", self.repo, *words], input=stdin, text=True)

        step = CALLS_PER_COMMIT * SECONDS_PER_CALL
        stamps = [f"Dev <dev@example.com> {start + (n + 1) * step - SECONDS_PER_CALL + 2} +0000" for n in range(count)]
        self.repo.mkdir()
        git("init", "-q", "-b", "main")
        git("fast-import", "--quiet", stdin="".join(
            f"commit refs/heads/main\ncommitter {stamp}\ndata <<.\nChange {n}\n.\n"
            f"M 644 inline file{n % 50}\ndata <<.\n{n}\n.\n" for n, stamp in enumerate(stamps)))
        hashes = git("rev-list", "--reverse", "main").split()
        (self.repo / ".git/logs/HEAD").write_text("".join(
            f"{old} {new} {stamp}\tcommit{'' if n else ' (initial)'}: Change {n}\n"
            for n, (old, new, stamp) in enumerate(zip(["0" * 40, *hashes], hashes, stamps))))
        return hashes

    def write(self, folder: Path, calls: int, end: int) -> None:
        """Makes the repository, a transcript for each session, and the commands as a flat file.

        `full` holds the transcripts of real size again, each with an earlier copy of itself.
        """
        start = end - calls * SECONDS_PER_CALL
        hashes = self.make_repository(start, calls // CALLS_PER_COMMIT)
        commits = CALLS_PER_SESSION // CALLS_PER_COMMIT
        commands: list[str] = []
        (folder / "transcripts").mkdir()
        (folder / "full").mkdir()
        for number in range(calls // CALLS_PER_SESSION):
            full = number * CALLS_PER_SESSION >= calls - FULL_CALLS
            text = self.transcript(start + number * CALLS_PER_SESSION * SECONDS_PER_CALL,
                                   hashes[number * commits:][:commits], commands, full).encode()
            path = folder / f"transcripts/{number:06}.jsonl"
            path.write_bytes(text)
            if full:
                os.link(path, folder / "full" / path.name)
                cut = text.index(b"\n", int(len(text) * self.rng.uniform(0.5, 0.99))) + 1
                (folder / f"full/{number:06}-earlier.jsonl").write_bytes(text[:cut])
        (folder / "commands.txt").write_text("\n".join(commands) + "\n")
