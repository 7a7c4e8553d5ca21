"""Checks the hash chain of a store without cmdwake, and prints its head. Usage: python3 check_chain.py audit.db"""

import hashlib
import json
import sqlite3
import sys


def digest(*parts: bytes | None) -> bytes:
    return hashlib.sha256(b"".join(part or b"" for part in parts)).digest()


db = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True)
seals: dict[int, str | None] = {}  # what each erased event may have become; None if its texts are gone
for body, in db.execute("SELECT body FROM journal WHERE kind = 'erasure' ORDER BY seq"):
    for target in json.loads(body).get("targets", []):
        if ":" in target:
            seals[int(target.split(":")[0])] = target.split(":")[1]
        else:
            first, last = map(int, target.split("-"))
            seals.update(dict.fromkeys(range(first, last + 1)))

last, previous = 0, bytes(32)
for seq, key, time, kind, stored, salt, erased, body, output in db.execute("SELECT * FROM journal ORDER BY seq"):
    digests = digest(salt, (body or "").encode()) + digest(salt, output)
    if erased:
        seal = digest(digests).hex()[:32] if body or output else None
        allowed = seals.get(seq, "") == seal and kind != "erasure"
    else:
        allowed = seq not in seals
    previous = digest(previous, erased or digests, f"{seq} {key.hex()} {time} {kind}".encode())
    if seq != last + 1 or previous != stored or not allowed:
        sys.exit(f"event {last + 1} is bad")
    last = seq
print(f"{last}:{previous.hex()}")
