"""The benchmark texts, one passage to a line, from Debian's bible-kjv and dict-gcide."""

import gzip
import re
import shutil
import subprocess
import sys
from pathlib import Path

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")


def write_texts(folder: Path) -> dict[str, Path]:
    if not (shutil.which("bible") and shutil.which("dadadodo") and GCIDE.exists()):
        sys.exit("The benchmark needs: sudo apt-get install bible-kjv dict-gcide dadadodo")
    bible = subprocess.check_output(["bible", "-l", "100000", "gen1:1-rev22:21"], text=True)
    verses = re.findall(r"(?m)^ +\d+ (.+)$", bible)
    dictionary = gzip.decompress(GCIDE.read_bytes()).decode("latin-1")
    entries = [" ".join(entry.split()) for entry in re.split(r"\n\s*\n", dictionary) if entry.strip()]
    paths = {}
    curly = [verse.replace("'", "’") for verse in verses[:430]]  # text that is not ASCII needs its encoding found
    sizes = {"10k": verses[:430], "10k-curly": curly, "100k": verses[:3700], "0.8M": verses, "5M": entries}
    for size, passages in sizes.items():
        paths[size] = folder / f"{size}.txt"
        paths[size].write_text("\n".join(passages) + "\n", encoding="utf-8")
    return paths
