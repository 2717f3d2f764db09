"""The limits in docs/limits.md refuse what is too much, before it takes the memory or the time."""

import io
import json
import lzma
import resource
import subprocess
import sys
import tarfile

from rootbench.agents import text_answer
from rootbench.sandboxes.syntax import outline
from tests.support.parts import REPOSITORY

MEMORY = 600 * 2**20
CPU_SECONDS = 60
READ_EACH = """
import json, sys
from pathlib import Path
from rootbench import RootbenchError
from rootbench.evidence.snapshot import stage
from tests.files.readers import read
for path in map(Path, sys.argv[1:]):
    try:
        print(json.dumps(str(stage(path) if path.suffix == ".xz" else read(path))))
    except RootbenchError as error:
        print(json.dumps(str(error)))
"""


def aliases(first, copies, levels):
    lines = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * copies)}]" for n in range(levels))
    return "\n".join([f"a0: &a0 {first}", *lines])


def header(name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return member.tobuf(tarfile.GNU_FORMAT)


def xz(content):
    return lzma.compress(content + bytes(10240), preset=0)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(2**36)


def many_fields(path):
    with tarfile.open(fileobj=(plain := io.BytesIO()), mode="w", pax_headers={f"k{n}": "" for n in range(200)}) as tar:
        tar.addfile(tarfile.TarInfo("a"))
    path.write_bytes(xz(plain.getvalue()))


def cases():
    long_name = header("a", type=tarfile.GNUTYPE_LONGNAME, size=2**15) + bytes(2**15)
    group = {"id": "a", "kind": "Pod", "name": "a"}
    return [
        ("experiment.yaml", aliases("x", 9, 12), "more than 500,000 values"),
        ("scenario.yaml", aliases("x" * 2**20, 10, 4), "larger than 32 MB"),
        ("whitelist.yaml", aliases("x", 1, 500), "more than 64 levels"),
        ("experiment.yaml", "models: &a [*a]", "within what it names"),
        ("ground_truth.yaml", "- " * 10**6, "more than 64 levels"),
        ("ground_truth.yaml", json.dumps({"groups": [group] * 1001}), "at most 1000 items"),
        ("scenario.yaml", sparse, "limit of 4 MB"),
        ("scenario.yaml", lambda path: path.symlink_to("/dev/zero"), "limit of 4 MB"),
        ("prompt.md", sparse, "limit of 1 MB"),
        ("golden.csv", sparse, "limit of 32 MB"),
        ("answers.jsonl", sparse, "limit of 256 MB"),
        ("answers.jsonl", "[" * 10**6, "nested too deeply"),
        ("answers.jsonl", "[" + "[]," * 10**7 + "[]]", "more than 2,000,000 values"),
        ("answers.jsonl", json.dumps({"scenario": "incident-1", "root_causes": ["a"] * 1001}), "at most 1000 items"),
        ("experiment.yaml", "agent: oracle\nrepeats: 1000000000", "less than or equal to 1000"),
        ("experiment.yaml", f"agent: [oracle, oracle]\nmax_turns: {list(range(1, 502))}", "1,002 arms"),
        ("experiment.yaml", f"agent: oracle\nrepeats: 1000\nmax_turns: {list(range(1, 12))}", "arms times repeats"),
        ("a.tar.xz", xz(header("otel_logs_raw.tsv", size=2**40)), "more than 4 GB"),
        ("a.tar.xz", xz(header("a") * 50_001), "more than 50,000 files"),
        ("a.tar.xz", xz(long_name * 200 + header("a")), "header is too large"),
        ("a.tar.xz", many_fields, "header is too large"),
        ("a.tar.xz", xz(header("a/" * 1500 + "snapshot.json")), "no evidence"),
        ("k8s_objects_raw.tsv", "Timestamp\tBody\n2026-01-01\t" + "[" * 900 + "]" * 900, "recursion limit"),
        ("otel_logs_raw.tsv", "Timestamp\tBody\n2026-01-01\t" + "a" * 17 * 2**20, "line size"),
        # With the key's filter, a backtracking engine would never finish on this name.
        ("answers.jsonl", json.dumps({"scenario": "incident-1", "root_causes": ["a/Secret/" + "a" * 99]}), "0.0"),
    ]


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def test_what_is_too_much_is_refused_under_a_cap_on_memory(tmp_path):
    (scenario := tmp_path / "suite/incident-1").mkdir(parents=True)
    (scenario / "ground_truth.yaml").write_text("groups: [{id: a, kind: Secret, filter: '(a+)+b', root_cause: true}]")
    expected = {}
    for number, (name, content, message) in enumerate(cases()):
        (path := tmp_path / str(number) / name).parent.mkdir()
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        expected[path] = message
    command = [sys.executable, "-c", READ_EACH, *expected]
    done = subprocess.run(command, capture_output=True, text=True, cwd=REPOSITORY, preexec_fn=cap, timeout=300)
    assert done.returncode == 0, done.stderr
    for (path, message), line in zip(expected.items(), done.stdout.splitlines(), strict=True):
        assert message in json.loads(line), path


def test_a_long_command_is_left_to_the_kernel():
    assert outline("cat a; " * 500).programs
    assert outline("cat a; " * 600).programs == []


def test_mending_stops_before_it_has_tried_every_start():
    broken = "{'root_causes': ['a/Pod/b'], 'notes': " + "{'n': " * 3 + "'root_causes "
    assert text_answer.read_answer(broken) != (None, False)
    assert text_answer.read_answer(broken + "a" * 40_000) == (None, False)
