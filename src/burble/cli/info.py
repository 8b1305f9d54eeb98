"""burble info"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, write_lines
from burble.errors import counted
from burble.sources import Report

_MAX_ROWS = 30


@click.command("info")
@flags.sources
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], json_lines: bool, **given: Any) -> None:
    """Show what the sources hold, who wrote it, and what was left out.

    \b
    Examples:
      burble info archive.zip
      burble info austen.burble --json
    """
    reports: list[Report] = []
    summary = flags.model_from(sources, given, reports.append).info()
    for report in reports:
        flags.warn(report)
    formats = sum((report.formats for report in reports), Counter[str]())
    left_out = sum((report.left_out for report in reports), Counter[str]())
    # A saved model knows its passages, but not how many messages they came in.
    knows_messages = all(report.documents for report in reports)
    authors = sum((report.authors for report in reports), Counter[str]()) if knows_messages else summary.authors
    if json_lines:
        write_lines([as_json(**summary._asdict() | {"formats": formats, "authors": authors, "left_out": left_out})])
        return
    lines = [
        "Format:    " + ", ".join(f"{name} ({counted(count, 'file')})" for name, count in formats.most_common()),
        f"Read as:   unit {summary.unit}, split {summary.split}" + (", folded" if summary.fold else ""),
        f"Passages:  {summary.passages:,}",
        f"Tokens:    {summary.tokens:,} ({summary.different_tokens:,} different)",
        *_table("Sources (passages)", summary.sources),
        *_table(f"Authors ({'messages' if knows_messages else 'passages'})", authors),
        *_table("Left out", left_out),
    ]
    write_lines(lines)


def _table(title: str, counts: Counter[str]) -> Iterator[str]:
    if counts:
        yield f"{title}:"
        yield from (f"{count:>9,}  {name}" for name, count in counts.most_common(_MAX_ROWS))
    if len(counts) > _MAX_ROWS:
        yield f"{'':>9}  and {len(counts) - _MAX_ROWS:,} more, which --json lists"
