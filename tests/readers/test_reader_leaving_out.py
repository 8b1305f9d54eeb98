import gzip
import io
import sys
import textwrap
from collections import Counter
from importlib import import_module

import pytest
from readers.reader_helpers import json_lines, parquet, read, read_file, said, texts, write

from burble import BadOption, BadSource, Model, OutOfTime, ReadOptions, time_limit
from burble.bots.config import read_settings
from burble.cli import main
from burble.readers import containers, files, read_sources, selecting, streaming
from burble.readers.reasons import LeftOut

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

TABLE = "user,title,text\nann,Cats,red cats sat\nben,Dogs,big dogs sat\ncy,Owls,old owls sat\n"


def passages(*paths, **options):
    return [passage.text for passage in Model.from_files(*paths, **options).passages()]


@pytest.fixture(params=["table", "model"])
def source(request, tmp_path):
    table = write(tmp_path, {"a.csv": TABLE}) / "a.csv"
    Model.from_files(table).save(tmp_path / "a.burble")
    return table if request.param == "table" else tmp_path / "a.burble"


def test_several_authors_can_be_kept_or_left_out(source):
    assert passages(source, author=["ann", "CY"]) == ["red cats sat", "old owls sat"]
    assert passages(source, without_author=["@ann", "cy"]) == ["big dogs sat"]
    assert passages(source, author=["ann", "ben"], without_author="ben") == ["red cats sat"]
    assert passages(source, exclude=["^red", "(?i)OWLS"]) == ["big dogs sat"]
    assert len(passages(source, sample=6)) == 2


@pytest.mark.parametrize("option", ["author", "without_author"])
def test_one_misspelt_name_among_several_is_an_error(source, option):
    with pytest.raises(BadOption, match=r"Nothing is by 'bem'. Did you mean 'ben'"):
        passages(source, **{option: ["ann", "bem"]})


def test_leaving_everything_out_says_what_did_it(source):
    with pytest.raises(BadSource, match=r"no words to learn.*--exclude: 3"):
        passages(source, exclude="sat")


@pytest.mark.parametrize("options", [{"author": ""}, {"author": []}, {"exclude": " "}, {"column": [1]}, {"sample": 0}])
def test_an_empty_choice_is_an_error(options):
    with pytest.raises(BadOption, match=next(iter(options))):
        ReadOptions(**options)


def test_an_option_need_apply_to_only_one_of_the_sources(source, tmp_path):
    write(tmp_path, {"b.csv": "user,said\ndee,wet hens sat\nann,red cats sat\n"})
    both = passages(source, tmp_path / "b.csv", author=["ann", "dee"], encoding="utf-8", dedupe=True)
    assert both == ["red cats sat", "wet hens sat"]
    assert passages(source, tmp_path / "b.csv", author="dee") == ["wet hens sat"]


def test_several_columns_are_read_row_by_row(tmp_path):
    reading = read_file(tmp_path, "a.csv", TABLE, column=["title", "3"], author="ben")
    assert said(reading) == [("ben", "Dogs"), ("ben", "big dogs sat")]


def test_the_command_line_and_a_bots_settings_take_several_of_each(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path, {"a.csv": TABLE}))
    flags = "--author ann --author ben --column title --column text --exclude Cats --exclude big"
    with pytest.raises(SystemExit):
        main(["read", "a.csv", *flags.split()])
    assert capsys.readouterr().out.splitlines() == ["red cats sat", "Dogs"]
    lists = "author = ['ann', 'ben']\ncolumn = ['title', 'text']\nexclude = ['Cats', 'big']\n"
    write(tmp_path, {"bot.toml": f"platform = 'discord'\nsources = ['a.csv']\n[read]\n{lists}"})
    assert passages("a.csv", **read_settings(tmp_path / "bot.toml")["read"]) == ["red cats sat", "Dogs"]


def test_in_wrapped_prose_exclude_takes_sentences_and_splices_none(tmp_path):
    sentences = [
        f"The goat number {number} ate {'a very ' * (number % 3)}ripe pears in the rain." for number in range(30)
    ]
    lines = textwrap.wrap(" ".join(sentences), 60)
    path = write(tmp_path, {"a.txt": "\n".join([*lines[:9], "Page 12", *lines[9:]])}) / "a.txt"
    assert passages(path, exclude=[r"Page \d+", r"number 1\d ate"]) == sentences[:10] + sentences[20:]


def test_a_bad_pattern_is_named_and_a_slow_one_is_stopped(tmp_path, monkeypatch):
    path = write(tmp_path, {"a.txt": "a" * 60 + "!"}) / "a.txt"
    with pytest.raises(BadOption, match=r"--exclude '\(oh' is not a regular expression"):
        read(path, exclude="(oh")
    monkeypatch.setattr(selecting, "_MATCH_SECONDS", 0.05)
    with pytest.raises(BadOption, match="takes too long"):
        read(path, exclude="(a|aa)+$")
    with pytest.raises(OutOfTime), time_limit(0):
        read(path, exclude="b")


COUNT = 20_000
LINES = [f"Goat {number} ate, and slept." for number in range(COUNT)]
BIG = {
    "lines.txt": "\n".join(LINES),
    "wrapped.txt": "\n\n".join(textwrap.fill(" ".join(LINES[at : at + 10]), 60) for at in range(0, COUNT, 10)),
    "one-line.txt": " ".join(LINES),
    "wide.txt": "\r\n".join(LINES).encode("utf-16"),
    "a.jsonl": json_lines({"id": 1, "said": line} for line in LINES),
    "a.csv": "A title\n\nid,note,text\n" + "".join(f'1,"two\n""lines""","{line}"\n' for line in LINES),
    "a.tsv.gz": gzip.compress("".join(f"1\t{line}\n" for line in LINES).encode()),
    "RC.zst": zstd.compress(json_lines({"subreddit": "a", "body": line} for line in LINES).encode()),
    "a.mbox": "".join(f"From - Mon 10:00\nFrom: a@example.org\nTo: b\n\n{line}\n\n" for line in LINES),
    "a.parquet": parquet([{"id": 1, "said": line} for line in LINES], row_group_size=3000),
}


@pytest.fixture
def low_limit(monkeypatch):
    """Each of the big files is then over the limit, and is streamed in many blocks."""
    monkeypatch.setattr(files, "MAX_BYTES", 200_000)
    monkeypatch.setattr(streaming, "BLOCK", 20_000)
    monkeypatch.setattr(containers, "_PIPE_START", 100_000)


@pytest.mark.parametrize("name", BIG)
def test_a_sample_is_even_and_repeatable_and_lifts_the_limit(tmp_path, low_limit, name):
    path = write(tmp_path, {name: BIG[name]}) / name
    with pytest.raises(BadSource, match=r"too large.*--sample"):
        read(path)
    drawn = passages(path, sample=5000)
    numbers = [int(passage.split()[1]) for passage in drawn]
    assert len(drawn) == 1000  # of five words each
    assert drawn == [LINES[number] for number in sorted(set(numbers))] == passages(path, sample=5000)
    # A quarter holds 250 on average. Whole paragraphs are thinned together, which widens the spread to about 25.
    assert all(180 < count < 320 for count in Counter(4 * number // COUNT for number in numbers).values())


@pytest.mark.parametrize("name", BIG)
def test_a_sample_larger_than_the_source_loses_nothing_between_blocks(tmp_path, low_limit, name):
    assert passages(write(tmp_path, {name: BIG[name]}) / name, sample=10**6) == LINES


def test_a_pipe_is_sampled_as_its_file_is(tmp_path, low_limit, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BIG["a.jsonl"].encode())))
    assert texts(read("-", sample=500)) == texts(read_file(tmp_path, "a.jsonl", BIG["a.jsonl"], sample=500))


def test_a_sample_counts_the_rest_and_shows_progress_within_a_file(tmp_path, low_limit):
    calls = []
    path = write(tmp_path, {"a.jsonl": BIG["a.jsonl"]}) / "a.jsonl"
    reading = read_sources([path], ReadOptions(sample=500), lambda done, total: calls.append(done / total))
    assert reading.left_out[LeftOut.UNSAMPLED] == COUNT - 100
    assert calls == sorted(calls)
    assert {int(10 * share) for share in calls} == set(range(11))


def test_progress_shows_within_a_parquet_file(tmp_path):
    calls = []
    path = write(tmp_path, {"a.parquet": BIG["a.parquet"]}) / "a.parquet"
    read_sources([path], ReadOptions(), lambda done, total: calls.append(done / total))
    assert calls == [0.5, 1]


def test_a_sample_finds_a_rare_author(tmp_path, low_limit):
    rows = ({"user": "ben" if number == 15_000 else "ann", "text": line} for number, line in enumerate(LINES))
    assert len(read_file(tmp_path, "a.jsonl", json_lines(rows), sample=50, without_author="ben").documents) == 10
    assert texts(read(tmp_path / "a.jsonl", sample=50, author="ben")) == [LINES[15_000]]


def test_a_cut_stream_is_refused_even_when_it_is_only_sampled(tmp_path, low_limit):
    with pytest.raises(BadSource, match="cut short or damaged"):
        read_file(tmp_path, "RC.zst", BIG["RC.zst"][:-100], sample=50)
