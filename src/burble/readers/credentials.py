"""Tell by its content that a file in a folder holds keys or passwords, whatever it is called."""

import re

from burble.readers.files import File

_SECRET = r"[\w .-]{0,30}(?:passw(?:or)?d|secret|token|(?:api|private|access)[ _-]?key)(?:[_ -]?(?:key|hash))?"
_KEY_FILE = r"PuTTY-User-Key-File|AGE-SECRET-KEY-|(?:\S+ )?(?:ssh|ecdsa)-[\w-]+ AAAA|-----BEGIN |machine \S+\s+login "
_KEY_FILE += r"|# (?:Netscape )?HTTP Cookie File|root:[^:\s]*:\d*:"
_LONE_TOKEN = r"(?=\S*\d)(?=\S*[A-Za-z])[\w.:+/=-]{24,}\s*\Z"
_PASSWORD_IN_LINK = r"://[^\s:/]+:[^\s@/]+@"
_SETTING = r"(?m)^[ \t]*(?:export |set )?[\w .-]{1,40}[=:] ?\S+(?: [(#/].*)? *$"


def holds_credentials(file: File, format: str) -> bool:
    """Exports are not asked about: a key that was pasted into a chat does not make all of it a key."""
    if format == "json":
        return re.search(rf'(?i)"{_SECRET}"\s*:\s*"[^"]{{4}}', file.head) is not None
    if format == "csv":  # as password managers and cloud consoles save them
        header = re.split("[,;\t]", file.head.partition("\n")[0].replace('"', ""))
        return any(re.fullmatch(f"(?i){_SECRET}", name) for name in header if name.lower() != "token")
    if format not in ("text", "markdown", "script"):
        return False
    if "PRIVATE KEY-----" in file.text or "PRIVATE KEY BLOCK-----" in file.text:
        return True
    return re.match(f"{_KEY_FILE}|{_LONE_TOKEN}", file.head, re.ASCII) is not None or _sets_a_secret(file.head)


def _sets_a_secret(head: str) -> bool:
    """Whether a third of the lines are settings, and one of those is a secret. A story may name a password too."""
    if "=" not in head and ":" not in head:
        return False
    starts = " ".join([line[:50] for line in head.split("\n") if "=" in line or ":" in line]).lower()
    if not any(word in starts for word in ("passw", "secret", "token", "key", "://")):  # far quicker than the patterns
        return False
    settings = re.findall(_SETTING, head)
    lines = sum(1 for line in head.split("\n") if line.strip())
    secret = rf"(?i)^\s*{_SECRET} ?[=:]|{_PASSWORD_IN_LINK}"
    return 3 * len(settings) >= lines and any(re.search(secret, line) for line in settings)
