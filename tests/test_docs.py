"""The manual's examples run, and it covers what there is."""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from dataclasses import fields
from pathlib import Path

import pytest

import burble.model
from burble import Options, ReadOptions
from burble.cli import COMMANDS

ROOT = Path(__file__).resolve().parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def pages_with(kind):
    return [name for name, text in PAGES.items() if f"```{kind}" in text]


def blocks(page, kind):
    return "".join(re.findall(rf"(?s)```{kind}\n(.*?)```", PAGES[page]))


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page, page, 0)
    assert doctest.DocTestRunner().run(examples) == (0, len(examples.examples))


def test_docstring_examples():
    results = doctest.testmod(burble.model)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", pages_with("console"))
def test_shell_examples(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    for example in re.split(r"(?m)^\$ ", blocks(page, "console"))[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        assert (done.returncode, done.stdout + done.stderr) == (0, expected)


def test_every_option_and_command_is_in_the_manual():
    assert [field.name for field in fields(Options) if f"`{field.name}`" not in PAGES["generating.md"]] == []
    assert [field.name for field in fields(ReadOptions) if f"`{field.name}`" not in PAGES["models.md"]] == []
    assert [name for name in COMMANDS if f"`burble {name} " not in PAGES["commands.md"]] == []
