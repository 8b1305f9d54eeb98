"""Tell from its name alone that a file in a folder or archive is not worth opening."""

import posixpath

from burble.readers.reasons import LeftOut

_NO_TEXT = (
    "jpg jpeg png gif webp heic heif avif bmp tif tiff ico svg psd tgs dng "  # pictures
    "mp3 m4a aac ogg oga opus wav flac amr mid midi mp4 m4v mov avi mkv webm 3gp wmv "  # sound, video
    "ttf otf woff woff2 eot exe dll so dylib pyc iso dmg apk jar db sqlite "  # fonts, programs
    "css vcf ics ini lnk url"  # text, but nobody's writing
)
_UNSUPPORTED = "pdf doc rtf odt ods odp xls xlsx ppt pptx pages numbers mobi azw azw3 7z rar zst"
_SETTINGS = "env toml yaml yml cfg conf properties pem key ppk state"  # which may hold passwords

_TEXT = "txt md html htm csv tsv json jsonl js srt vtt log"

_REASONS = {
    **dict.fromkeys(_NO_TEXT.split(), LeftOut.NOT_TEXT),
    **dict.fromkeys(_UNSUPPORTED.split(), LeftOut.UNSUPPORTED),
    **dict.fromkeys(_SETTINGS.split(), LeftOut.SETTINGS),
}


def is_hidden(name: str) -> bool:
    """Dot files, and what macOS and Word leave beside people's own."""
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def reason_to_skip(path: str) -> LeftOut | None:
    """Why the file at this path inside a folder or archive is skipped, if it is."""
    if any(map(is_hidden, path.split("/"))):
        return LeftOut.HIDDEN
    return _REASONS.get(_suffix(path))


def is_named_as_text(path: str) -> bool:
    """Whether the file ought to hold text, so that it is an error if it turns out to be binary."""
    return _suffix(path) in _TEXT.split()


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()
