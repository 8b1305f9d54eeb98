"""burble music"""

import sys
from collections.abc import Iterator
from typing import Any

import click
from click.core import ParameterSource

from burble import BadOption, BadSource
from burble.cli import flags
from burble.cli.output import note, refuse_to_overwrite, write_bytes, write_lines
from burble.errors import counted

_WARNINGS_SHOWN = 5
_SOUND_FILES = (".wav", ".mp3", ".ogg", ".flac", ".m4a", ".aac", ".aiff", ".opus")
_SKIPPED = "burble: warning: skipped a file."


@click.command("music")
@flags.sources
@click.option("-o", "--output", metavar="FILE", help="The MIDI file to write, or - for standard output.")
@click.option("--bars", type=int, default=16, metavar="N", help="How many bars. Default: 16.")
@click.option("--track", metavar="N|NAME", help="The voice to learn from. Default: the melody.")
@click.option("--list-tracks", is_flag=True, help="Show each file's tracks, and compose nothing.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same tune.")
@click.option("--order", type=int, metavar="N", help="Notes of context, 1 to 12. Default: automatic.")
@click.option("--temperature", type=float, default=1.0, help="Below 1 favours common notes, above 1 rare ones.")
@click.option("--max-copy", type=float, metavar="SHARE", help="Longest copied run, as a share. 1 allows copies.")
@click.option("--max-copy-notes", type=int, metavar="N", help="Longest copied run, in notes. Default: 12.")
def command(sources: tuple[str, ...], output: str | None, list_tracks: bool, **given: Any) -> None:
    """Compose a tune from the melodies of MIDI files.

    A SOURCE is a MIDI file, a folder of them, or - for standard input.

    \b
    Examples:
      burble music reels/*.mid -o tune.mid
      burble music chorale.mid --track bass --bars 8 -o line.mid
    """
    if list_tracks:
        context = click.get_current_context()
        for name in sorted({"output", *given} - {"track"}):
            if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
                raise click.UsageError(f"--list-tracks composes nothing, so it takes no --{name.replace('_', '-')}.")
        write_lines(_tracks(sources, given["track"]))
        return
    if not output or (output == "-" and sys.stdout.isatty()):
        raise click.UsageError("A tune is a MIDI file, so name one to write: -o tune.mid")
    if output.lower().endswith(_SOUND_FILES):
        raise click.UsageError(f"{output}: a tune is MIDI, not sound. Write tune.mid, and play it with a synthesiser.")
    from burble.forms.music import tune

    refuse_to_overwrite(output, sources)
    made = tune(*sources, **given)
    for reason in made.skipped[:_WARNINGS_SHOWN]:
        note(f"{_SKIPPED} {reason}")
    if more := made.skipped[_WARNINGS_SHOWN:]:
        note(f"burble: warning: skipped {counted(len(more), 'more file')}.")
    write_bytes(made.midi, output)
    if output == "-":
        return
    metre = "/".join(map(str, made.metre))
    note(f"Saved {output}: {counted(made.bars, 'bar')} of {metre} in {made.key}, {counted(len(made.notes), 'note')}.")


def _tracks(sources: tuple[str, ...], track: str | None) -> Iterator[str]:
    from burble.forms.music.sources import files_of, score_of
    from burble.forms.music.voices import chosen_voice

    for file in (file for source in sources for file in files_of(source)):
        try:
            score = score_of(file)
            chosen = chosen_voice(score, track)
        except (BadSource, BadOption) as problem:
            if file in sources:
                raise
            note(f"{_SKIPPED} {problem}")
            continue
        yield score.label
        for number, voice in enumerate(score.voices, 1):
            mark = ", drums" if voice.is_drums else ", learned" if voice is chosen else ""
            yield f"  {number} {voice.name or '(no name)'}: {counted(len(voice.pitches), 'note')}{mark}"
