"""Through a real sshd, on loopback, with throwaway keys."""

import getpass
import os
import shlex
import socket
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.helpers import tool
from tests.systems import posix_only
from tests.terminal import APP, Terminal, survivors

pytestmark = posix_only("pseudo-terminals")


@pytest.fixture
def server(tmp_path):
    sshd = tool("sshd")
    for key in ("host", "user"):
        subprocess.run([tool("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    Path("known").write_text(f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    Path("config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nStrictModes no\nUsePAM yes\n"
        "AuthenticationMethods publickey\nDisableForwarding yes\n"
    )
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    command = [sshd, "-D", "-e", "-f", tmp_path / "config"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Server listening" in line for line in process.stderr)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def test_a_run_over_ssh_and_a_cut_connection(server):
    port, sshd = server
    options = ["-F", os.devnull, "-i", "user", "-p", str(port), "-oUserKnownHostsFile=known"]
    options += ["-oBatchMode=yes", "-oIdentitiesOnly=yes", f"{getpass.getuser()}@127.0.0.1"]
    remote = shlex.join(["env", "LANG=C.UTF-8", *APP, "xor"])
    with Terminal([tool("ssh"), "-t", *options, remote]) as terminal:
        terminal.wait_for("Not separable")
        terminal.send("fnn")
        terminal.wait_for("2 of at most 4")
        started = sshd.children(recursive=True)
        assert sum("perceptron_tui" in " ".join(process.cmdline()) for process in started) >= 2
        terminal.process.kill()
        assert not survivors(started)
