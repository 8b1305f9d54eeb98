import ast
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest

import burble

ROOT = Path(__file__).resolve().parents[1]


def test_imports_point_down_the_documented_layers():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (`.*?`) \|", table)
    depth = {name: number for number, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    for path in (ROOT / "src/burble").rglob("*.py"):
        layer = path.relative_to(ROOT / "src/burble").parts[0].removesuffix(".py")
        if layer in ("__init__", "__main__", "cli"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "burble":
                for imported in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    assert imported == layer or depth[imported] > depth[layer], f"{path} imports {imported}"


def test_the_version_is_the_packages_and_is_in_the_changelog():
    assert burble.__version__ == version("burble")
    assert f"## {burble.__version__}" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("uv") and not os.environ.get("CI"), reason="needs uv to build the wheel")
def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "burble/py.typed" in wheel.namelist()
        wheel.extractall(tmp_path)
    script = "import burble.cli; print(burble.__file__); burble.cli.main(['generate', '-', '--start', 'we'])"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=b"we love rain\ncats love fish", cwd=tmp_path
    )
    assert printed.decode().splitlines() == [str(tmp_path / "burble" / "__init__.py"), "we love fish"]
