"""A real Dask scheduler and workers, on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from grader.grading import confinement_problem
from tests.commands import GRADE, grade
from tests.grading.classes import marks, saved, wait_until, write_class

pytestmark = pytest.mark.skipif(confinement_problem() is not None, reason="needs confinement")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask(*arguments, folder, **variables):
    folder.mkdir(exist_ok=True)
    process = subprocess.Popen(
        [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)} | variables,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def start_cluster(stack, tmp_path, size, *options, **variables):
    file = tmp_path / "scheduler.json"
    scheduler = "scheduler", "--port", 0, "--scheduler-file", file, *options
    stack.enter_context(dask(*scheduler, folder=tmp_path, **variables))
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    worker = "worker", address, "--no-nanny", "--nthreads", 1, *options
    folders = [tmp_path / f"machine-{number}" for number in range(size)]
    workers = [stack.enter_context(dask(*worker, folder=f, **variables)) for f in folders]
    return address, workers, folders


def test_a_cluster_that_loses_a_worker_gives_the_local_marks(tiny_course, tmp_path):
    submissions = write_class(tmp_path / "class", 64, pause=0.04)
    secret = tmp_path / "secret.txt"
    secret.write_text("0")
    (submissions / "student-000/moments.py").write_text(
        f"def variance(x):\n    return float(open({str(secret)!r}).read()) + x.var()\n"
    )
    command = ["run", submissions, "--course", tiny_course.root, "--out"]
    with ExitStack() as stack:
        address, workers, folders = start_cluster(stack, tmp_path, 2)
        run = subprocess.Popen([*GRADE, *command, tmp_path / "cluster", "--scheduler", address])
        stack.callback(run.kill)
        # Each machine works from its own copy of the course.
        wait_until(lambda: all(any(folder.glob("mlgrade-course-*")) for folder in folders))
        wait_until(lambda: saved(tmp_path / "cluster"))
        workers[0].kill()
        assert saved(tmp_path / "cluster") < 64
        assert run.wait(120) == 0
        assert not any(folders[1].glob("mlgrade-course-*"))
    grade(*command, tmp_path / "local")
    assert marks(tmp_path / "cluster") == marks(tmp_path / "local")
    assert "PermissionError" in (tmp_path / "cluster/results.json").read_text()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_cluster_over_tls_that_cannot_confine_needs_the_flag(tiny_course, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=grading"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True)
    tls = {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
    tls["DASK_DISTRIBUTED__COMM__TLS__CA_FILE"] = str(certificate)
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls[f"DASK_DISTRIBUTED__COMM__TLS__{role}__CERT"] = str(certificate)
        tls[f"DASK_DISTRIBUTED__COMM__TLS__{role}__KEY"] = str(key)
    with ExitStack() as stack:
        address, _, _ = start_cluster(
            stack, tmp_path, 1, "--protocol", "tls", MLGRADE_CONFINEMENT="off", **tls
        )
        assert address.startswith("tls://127.0.0.1")
        command = ["run", write_class(tmp_path / "class", 2), "--course", tiny_course.root]
        command += ["--out", tmp_path / "out", "--scheduler", address]
        assert "a worker cannot confine" in grade(*command, expect=2, **tls)
        assert "2 of 2 students graded" in grade(*command, "--unconfined", **tls)
