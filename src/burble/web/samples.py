"""The files of examples/ that the page offers. The wheel holds them here; a checkout has only the originals."""

from pathlib import Path

_HERE = Path(__file__).parent
FOLDER = _HERE / "samples" if (_HERE / "samples").is_dir() else _HERE.parents[2] / "examples"
TEXT, NAMES, TUNES = (FOLDER / name for name in ("lighthouse.txt", "states.txt", "tunes.mid"))
