"""Tell from its name alone that a file in a folder or archive is not worth opening."""

import os
import posixpath
import re

from burble.readers.reasons import LeftOut

_NO_TEXT = (
    "jpg jpeg png gif webp heic heif avif bmp tif tiff ico svg psd tgs dng "  # pictures
    "mp3 m4a aac ogg oga opus wav flac amr mid midi mp4 m4v mov avi mkv webm 3gp wmv "  # sound, video
    "ttf otf woff woff2 eot exe dll so dylib pyc iso dmg apk jar db sqlite "  # fonts, programs
    "css vcf ics ini lnk url"  # text, but nobody's writing
)
_UNSUPPORTED = "doc rtf odt ods odp xls xlsx ppt pptx pages numbers mobi azw azw3 7z rar"
_SETTINGS = (  # which may hold passwords
    "env toml yaml yml cfg conf properties state tfstate tfvars ovpn kubeconfig "
    "pem key ppk pub crt cer csr der p8 p12 pfx jks keystore kdbx gpg pgp"
)
_SECRET_NAME = (
    r"id_(?:rsa|dsa|ecdsa|ed25519)[^.]*|authorized_keys|known_hosts|_netrc|htpasswd"
    r"|(?:credentials?|secrets?|tokens?)(?:\.json|\.csv)?|client_secret.*\.json"
    r"|(?:credentials|passwords?|api[ _-]?keys?|.*(?:recovery|backup)[ _-]codes.*)\.(?:txt|csv|json)"
)
# Maildir hides its folders behind a dot, all but the inbox.
_MAIL_FOLDER = r"(?i)(?<![^/])\.(?![^/]*(?:trash|junk|spam|drafts))(?=[^/]+/(?:cur|new)/)"

_TEXT = ("txt", "md", "html", "htm", "csv", "tsv", "json", "jsonl", "js", "srt", "vtt", "log", "lrc", "eml", "mbox")

_REASONS = {
    **dict.fromkeys(_NO_TEXT.split(), LeftOut.NOT_TEXT),
    **dict.fromkeys(_UNSUPPORTED.split(), LeftOut.UNSUPPORTED),
    **dict.fromkeys(_SETTINGS.split(), LeftOut.SETTINGS),
}


def is_hidden(name: str) -> bool:
    """Dot files, and what macOS and Word leave beside people's own."""
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def is_mail_folder(path: str) -> bool:
    return all(os.path.isdir(f"{path}/{name}") for name in ("cur", "new"))  # noqa: PTH112 (Path's can raise)


def reason_to_skip(path: str) -> LeftOut | None:
    """Why the file at this path inside a folder or archive is skipped, if it is."""
    parts = (re.sub(_MAIL_FOLDER, "", path) if "/cur/" in path or "/new/" in path else path).split("/")
    if any(map(is_hidden, parts)):
        return LeftOut.HIDDEN
    if re.fullmatch(_SECRET_NAME, parts[-1].lower()):
        return LeftOut.SETTINGS
    return _REASONS.get(_suffix(path))


def is_named_as_text(path: str) -> bool:
    """Whether the file ought to hold text, so that it is an error if it turns out to be binary."""
    return _suffix(path) in _TEXT


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()
