"""Schemathesis makes requests from /openapi.json, and checks the replies against it."""

import subprocess
import sys

CHECKS = ["not_a_server_error", "status_code_conformance", "response_schema_conformance"]


def test_schemathesis_finds_no_fault(url, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}openapi.json"]
    options = ["--phases=examples,fuzzing", "--max-examples=10", "--seed=1", "--no-color"]
    options += [f"--checks={','.join(CHECKS)}", "--suppress-health-check=all"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
