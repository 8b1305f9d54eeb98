"""How the person who started the server can start burble again, for the command lines that the page shows."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path


def invocation() -> list[str]:
    """Plain `burble` if their shell would find this one, and otherwise its full path."""
    scripts = sysconfig.get_path("scripts")
    script = shutil.which("burble", path=scripts)
    if script is None:
        return [sys.executable, "-m", "burble"]
    folders = os.get_exec_path()
    if "UV" in os.environ and scripts in folders:  # uv adds it to the PATH of this process, not of the shell
        folders.remove(scripts)
    found = shutil.which("burble", path=os.pathsep.join(folders))
    return ["burble"] if found and Path(found).samefile(script) else [script]
