"""The ClickHouse section of docs/teams.md, against a server of the test's own on loopback."""

import shutil
import socket

import pytest

from manual import blocks
from support import BINARY, ROOT, Agent, Process, wait_until

pytestmark = pytest.mark.clickhouse


@pytest.fixture
def server(home):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home.write("users.xml", "<yandex><profiles><default/></profiles><quotas><default/></quotas><users><default>"
               "<password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>"
               "</default></users></yandex>")
    config = home.write("server.xml", f"<yandex><listen_host>127.0.0.1</listen_host><tcp_port>{port}</tcp_port>"
                        f"<path>{home.path}/data/</path><users_config>users.xml</users_config>"
                        "<logger><console>1</console><level>error</level></logger>"
                        "<mark_cache_size>1000000</mark_cache_size></yandex>")
    client = shutil.which("clickhouse-client")
    home.write("bin/clickhouse-client", f'#!/bin/sh\nexec {client} --host 127.0.0.1 --port {port} "$@"\n').chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:{BINARY.parent}:{home.env['PATH']}:/usr/sbin"
    with Process(["clickhouse-server", f"--config-file={config}"], cwd=home.path, env=home.env) as process:
        try:
            wait_until(lambda: process.poll() is not None or
                       home.shell("clickhouse-client -q 'SELECT 1'", check=False).returncode == 0)
            yield lambda sql: home.shell('clickhouse-client -q "$SQL"', env={"SQL": sql}).stdout
        finally:
            process.terminate()


def test_loads_can_be_repeated_and_say_which_machines_installed_a_package(home, server):
    for host, command in [("ci-1", "pip install reqeusts"), ("ci-2", "echo 'pip install reqeusts\\'\t\"😀\"'"),
                          ("laptop", "sudo python3 -m pip install Reqeusts==1.0")]:
        Agent(home, session=host, options=("--db", host)).claim(command, "done")
        exported = home.out("export", "--db", host)
        home.write(f"exports/{host}.jsonl", exported.replace(f'"{socket.gethostname()}"', f'"{host}"'))
    (home.path / "schema").symlink_to(ROOT / "schema")
    load, question = (blocks(ROOT / "docs/teams.md", language)[-1] for language in ("bash", "sql"))
    for _ in range(2):
        home.shell("set -eo pipefail\n" + load)
        counts = server("SELECT count(), uniqExact(host), countIf(exit_code = 0) FROM cmdwake.events FINAL")
        assert counts == "6\t3\t3\n"
        assert [line.split("\t")[:2] for line in server(question).splitlines()] == [["ci-1", "1"], ["laptop", "1"]]
