"""Run the replay and the real kubectl outside a sandbox."""

import json
import lzma
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab import host
from tests.support.parts import REPOSITORY, require

FIXTURES = Path(__file__).parent / "fixtures"
ARCHIVE = FIXTURES / "snapshot.tar.xz"
OUTPUTS = FIXTURES / "outputs.json.xz"
COMMANDS = (FIXTURES / "commands.txt").read_text().splitlines()

_SERVE = "import socket, sys, replay; replay.serve(socket.socket(fileno=int(sys.argv[1])), *sys.argv[2:])"
_AGE = re.compile(r"(?<![\w.=/-])(?:\d+[ydhms]){1,2}(?![\w./-])|<invalid>")
_INCIDENTAL = re.compile(r"(RenewTime|Client Version|Kustomize Version):.*")


@dataclass(frozen=True)
class Kubectl:
    program: Path
    kubeconfig: Path
    home: Path

    def run(self, command):
        environment = {"KUBECONFIG": str(self.kubeconfig), "HOME": str(self.home), "TZ": "UTC"}
        return subprocess.run(
            [self.program, *shlex.split(command)],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )

    def __call__(self, command):
        done = self.run(command)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def outcome(self, command):
        done = self.run(command)
        return {"status": done.returncode, "stdout": done.stdout, "stderr": done.stderr}


def kubectl_program():
    program = shutil.which("kubectl", path=host.environment()["PATH"])
    require(program, "kubectl")
    return Path(program)


def client_version(program):
    said = subprocess.check_output([program, "version", "--client", "-o", "json"], env={"KUBECONFIG": "/dev/null"})
    return re.match(r"v\d+\.\d+", json.loads(said)["clientVersion"]["gitVersion"])[0]


def live_outputs(version):
    """What the live cluster printed to that version of kubectl, by command."""
    recorded = json.loads(lzma.decompress(OUTPUTS.read_bytes()))
    require(version in recorded, f"kubectl {' or '.join(recorded)}, or fixtures remade with {version}")
    return recorded[version]


def steady(outcome):
    """An outcome without ages and their padding, the time of a node's lease, and the client's version."""

    def mask(text):
        masked = _AGE.sub("AGE", _INCIDENTAL.sub(r"\1", text))
        return [re.sub(r"(?<=\S) {2,}", "  ", line).rstrip() for line in masked.splitlines()]

    return outcome["status"], mask(outcome["stdout"]), mask(outcome["stderr"])


@contextmanager
def serving(staged):
    """The port of a replay. Without `site`, it can import nothing but the standard library."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = map(str, [listener.fileno(), staged.index, staged.snapshot, staged.logs])
        command = [sys.executable, "-S", "-B", "-c", _SERVE, *arguments]
        with subprocess.Popen(command, cwd=REPOSITORY / "sandbox", pass_fds=[listener.fileno()]) as server:
            try:
                yield listener.getsockname()[1]
            finally:
                server.kill()


@contextmanager
def replaying(staged, home, program=None):
    program = program or kubectl_program()
    with serving(staged) as port:
        config = (staged.index / "kubeconfig").read_text().replace(":8080", f":{port}")
        (home / "kubeconfig").write_text(config)
        yield Kubectl(program, home / "kubeconfig", home)
