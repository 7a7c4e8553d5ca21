"""Runs a shell command on a pseudo-terminal, or a full-screen program in tmux."""

import fcntl
import os
import pty
import shlex
import struct
import subprocess
import termios
import time

from support import BINARY, Process, wait_until


def on_terminal(home, command, columns=80, typed="", cwd=None, **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    env = {**home.env, "PATH": f"{BINARY.parent}:{home.env['PATH']}", "TERM": "xterm", "PAGER": "cat", **env}
    with Process(["setsid", "--ctty", "--wait", "sh", "-c", command], stdin=theirs, stdout=theirs,
                 stderr=theirs, env=env, cwd=cwd or home.path):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        try:
            while piece := os.read(ours, 65536):
                shown += piece
        except OSError:  # Linux's way to say that the other side has closed
            pass
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


class Screen:
    def __init__(self, home, words):
        self.socket = home.path.parent / "tmux"
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", "110", "-y", "200", shlex.join(map(str, words)))

    def __enter__(self):
        return self

    def __exit__(self, failure, *details):
        if failure:
            print(self.text())
        self.tmux("kill-server")

    def tmux(self, *words):
        return subprocess.run(["tmux", "-u", "-S", self.socket, *words], text=True, stdout=subprocess.PIPE).stdout

    def text(self):
        return " ".join(self.tmux("capture-pane", "-p").split())

    def type(self, line):
        self.tmux("send-keys", "-l", line)
        wait_until(lambda: line in self.text())
        time.sleep(0.5)  # an Enter that follows at once is taken for a part of pasted text
        self.tmux("send-keys", "Enter")
