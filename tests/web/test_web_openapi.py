"""schemathesis checks the server against its own description."""

import os
import subprocess
import sys

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
]


def test_the_server_keeps_to_its_description(serve, tmp_path):
    api = serve(max_seconds=1)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.base_url}openapi.json", "--no-color"]
    options = ["--checks", ",".join(CHECKS), "--phases", "examples,coverage,fuzzing", "--seed", "1"]
    examples = os.environ.get("BURBLE_API_EXAMPLES", "15")
    done = subprocess.run([*command, *options, "-n", examples], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    operations = sum(map(len, api.get("/openapi.json").json()["paths"].values()))
    assert f"Tested: {operations}" in done.stdout
