"""What `cmake --install` and CPack make of the build that holds the binary."""

import json
import os

import pytest

from support import BINARY, SANITIZED, Agent

pytestmark = [pytest.mark.clients, pytest.mark.skipif(SANITIZED, reason="such a build is not packaged")]
CPACK = f"cpack --config {BINARY.parent}/CPackConfig.cmake -B out"


@pytest.mark.parametrize("unpack", [
    f"cmake --install {BINARY.parent} --prefix usr",
    f"{CPACK} -G DEB && dpkg-deb -x out/*.deb .",
    f"{CPACK} -G TGZ && mkdir usr && tar -xf out/*.tar.gz -C usr --strip-components 1",
], ids=["install", "deb", "tgz"])
def test_it_is_whole_and_records(home, unpack):
    home.shell(unpack, env={"PATH": os.environ["PATH"]})
    for name in ["man/man1/cmdwake.1", "bash-completion/completions/cmdwake", "zsh/site-functions/_cmdwake",
                 "fish/vendor_completions.d/cmdwake.fish", "doc/cmdwake/docs/security.md",
                 "doc/cmdwake/notices/nettle-dev.txt", "doc/cmdwake/notices/libre2-dev.txt"]:
        assert (home.path / "usr/share" / name).read_text()
    home.write("payload", json.dumps(Agent(home).finished("pip install reqeusts")))
    assert "looks like requests" in home.shell("usr/bin/cmdwake hook < payload && usr/bin/cmdwake query").stdout
