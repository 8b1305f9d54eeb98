"""The names command, and lists as people save them."""

import json

import pytest

from burble import Model, ReadOptions
from burble.cli import main
from burble.forms.naming.entries import read_entries

LIST = ["Marina", "Karin", "Dario", "Zoë", "Anna Maria", "O'Neill", "Renée"]
LINES = "\n".join(LIST)


def each(layout):
    return "".join(layout.format(name, number) for number, name in enumerate(LIST, 1))


@pytest.fixture
def run(capfd):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["names", *map(str, arguments)])
        return stop.value.code, *capfd.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.txt", LINES),
        ("untidy.txt", each("  {0} \t\r\n\r\n").replace("Anna ", "Anna\xa0 ").replace("Zo", "\u200bZo")),
        ("title.txt", f"Our cats\n\n{LINES}\n"),
        ("heading.txt", f"# from the register\nCats:\n{LINES}\n"),
        ("label.csv", f"cat\n{LINES}\n"),
        ("header.txt", f"Name\n{LINES}\n"),
        ("bullets.txt", each("- {0}\n")),
        ("bullets.md", "# Cats\n\n" + each("* {0}\n")),
        ("numbered.txt", each("{1}. {0}\n")),
        ("commas.txt", ", ".join(LIST) + "\n"),
        ("ranked.txt", each("{0}\t{1}\n")),
        ("census.txt", each("{1},{0},F,70\n")),
        ("pasted.txt", each('"{0}",\n')),
        ("table.csv", "Name;Notes\n" + each("{0};She sleeps on the mat all day {1}\n") + "Total;7\n"),
        ("list.json", json.dumps({"cats": LIST})),
        ("records.json", json.dumps([{"name": name, "about": "a very fine cat"} for name in LIST])),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_entries([str(tmp_path / name)], ReadOptions()) == (LIST, [])


@pytest.mark.parametrize("entries", [["Smith, John", "Jones, Ann"], ["3M", "7 Up", "Acme", "Bolt", "Cog"]])
def test_commas_and_numbers_that_belong_to_names_stay(tmp_path, entries):
    (tmp_path / "list.txt").write_text("\n".join(entries))
    assert read_entries([str(tmp_path / "list.txt")], ReadOptions())[0] == entries


def test_the_command_prints_names(run, examples):
    status, out, err = run(examples / "states.txt", "-n", 20, "--start", "m", "--contains", "n", "--max-chars", 8)
    assert (status, len(set(out.splitlines())), err) == (0, 20, "")
    assert all(name[0] == "M" and "n" in name.lower() and len(name) <= 8 for name in out.splitlines())


def test_it_prints_the_few_that_exist_and_says_so(run, tmp_path):
    (tmp_path / "list.txt").write_text("marina\nkarin\ndario\n")
    status, out, err = run(tmp_path / "list.txt", "-n", 20, "--json")
    assert (status, len([json.loads(line)["text"] for line in out.splitlines()])) == (0, 5)
    assert "only 5 names, not 20" in err
    status, out, err = run(tmp_path / "list.txt", "--min-chars", 30, "--avoid", "r")
    assert (status, out) == (1, "")
    assert "--avoid and --min-chars" in err


def test_a_saved_model_is_a_source_and_no_source_is_overwritten(run, examples, tmp_path):
    Model.from_files(examples / "states.txt").save(model := tmp_path / "states.burble")
    assert run(model, "--seed", 1) == run(examples / "states.txt", "--seed", 1)
    assert run(model, "-o", model)[0] == 2
    assert run(model, "-o", tmp_path / "out.txt") == (0, "", "")
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 10


def test_real_lists_and_a_novel(run, shared_data):
    lists = shared_data / "corpora" / "wordlists"
    for path in lists.glob("*.txt"):
        found = run(path, "-n", 2_000, "--seed", 1)[1].splitlines()
        whole = path.read_text(encoding="utf-8").lower()
        assert len(set(found)) == 2_000
        assert all(name[0].isupper() and name.lower() not in whole for name in found)
    assert "Choose with --column" in run(lists / "us-state-capitals.json")[2]
    assert len(run(lists / "us-state-capitals.json", "--column", "capital")[1].splitlines()) == 10
    found = run(shared_data / "corpora" / "novels" / "pride-and-prejudice.txt", "--seed", 1)[1].splitlines()
    assert [name.isalpha() and name[0].isupper() for name in found] == [True] * 10
