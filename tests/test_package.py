import ast
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from needs import need

import burble

ROOT = Path(__file__).resolve().parents[1]


def test_imports_point_down_the_documented_layers():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n## Layers")[1].split("\n## ")[0]
    rows = re.findall(r"(?m)^\| (`.*?`) \|", table)
    depth = {name: number for number, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    for path in (ROOT / "src/burble").rglob("*.py"):
        layer = path.relative_to(ROOT / "src/burble").parts[0].removesuffix(".py")
        if layer in ("__init__", "__main__", "cli"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            for imported in layers_imported(node):
                assert imported == layer or depth[imported] > depth[layer], f"{path} imports {imported}"


def layers_imported(node):
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "a relative import would hide its layer"
        names = [f"{node.module}.{name}" for name in names]
    for name in (name.split(".")[1] for name in names if name.startswith("burble.")):
        if name != "__version__":
            yield getattr(burble, name).__module__.split(".")[1] if name in burble.__all__ else name


def test_the_version_is_the_packages_and_is_in_the_changelog():
    assert burble.__version__ == version("burble")
    assert f"## {burble.__version__}" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    need(shutil.which("uv"), "uv, to build the wheel")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {"burble/py.typed", "burble/grammar/english.npz"} <= set(wheel.namelist())
        wheel.extractall(tmp_path)
    script = "import burble.cli; print(burble.__file__); burble.cli.main(['generate', '-', '--start', 'we'])"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=b"we love rain\ncats love fish", cwd=tmp_path
    )
    assert printed.decode().splitlines() == [str(tmp_path / "burble" / "__init__.py"), "we love fish"]
