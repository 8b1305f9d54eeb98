"""Names, verse and tunes. Each is imported when it is first used, so that it needs only its own extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {"names": "naming", "poem": "verse", "tune": "music", "Tune": "music", "Note": "music"}

if TYPE_CHECKING:
    from burble.forms.music import Note, Tune, tune
    from burble.forms.naming import names
    from burble.forms.verse import poem
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'burble.forms' has no attribute {name!r}")
        return getattr(import_module(f"burble.forms.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        """Only names that can be fetched, since `help` fetches them all."""
        from importlib.util import find_spec

        names = [name for name, home in _HOMES.items() if home != "music" or find_spec("symusic")]
        return [*names, *(name for name in globals() if name.startswith("__"))]


__all__ = ["Note", "Tune", "names", "poem", "tune"]
