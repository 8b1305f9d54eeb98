"""schemathesis checks the server against its own description. BURBLE_API_EXAMPLES=1000 makes it try harder."""

import os
import subprocess
import sys

SETTINGS = """
seed = 1
phases.stateful.enabled = false

# A request of the right types may still have no text that meets it.
checks.positive_data_acceptance.enabled = false

# Starlette lists only the methods of the first route that matches a path.
checks.allow_header_conformance.enabled = false

# In a form, an empty field is one left out.
[[operations]]
include-path = ["/api/tune", "/api/models"]
checks.negative_data_rejection.enabled = false
"""


def test_the_server_keeps_to_its_description(serve, tmp_path):
    api = serve(max_seconds=1)
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.base_url}openapi.json", "--no-color"]
    examples = os.environ.get("BURBLE_API_EXAMPLES", "15")
    done = subprocess.run([*command, "-n", examples], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    operations = sum(map(len, api.get("/openapi.json").json()["paths"].values()))
    assert f"Tested: {operations}" in done.stdout
