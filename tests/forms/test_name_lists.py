"""The names command, and lists as people save them."""

import json

import markovify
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
        ("groups.txt", "Our cats\n\n" + LINES.replace("\nZo", "\n\nZo")),
        ("wordy.txt", f"A list of all our cats\n{LINES}\n"),
        ("underlined.txt", f"Cats\n====\n{LINES}\n-----\n"),
        ("index.txt", "A\nB\nC\n" + each("{0[0]}\n{0}\n")),
        ("dots.txt", each("•{0}\n")),
        ("curly.txt", each("“{0}”\n")),
        ("sentence.txt", ", ".join(LIST[:-1]) + f" and {LIST[-1]}.\n"),
        ("serial.txt", ", ".join(LIST[:-1]) + f", and {LIST[-1]}"),
        ("wrapped.txt", "{}, {},\n{}, {},\n{}, {},\n{}".format(*LIST)),
        ("arabic.txt", "، ".join(LIST)),
        ("meanings.txt", each("{0} - a name that means beloved of the gods\n")),
        ("colons.txt", each("{0}: beloved\n")),
        ("years.txt", each("{0} (born 200{1})\n")),
        ("spaced.txt", each("{0}      2.629  2.629   {1}\n")),
        ("tabs.txt", each("{0}\tTown{1}\n")),
        ("words.txt", each("{0},F,France\n")),
        ("heading.txt", f"# from the register\nCats:\n{LINES}\n"),
        ("label.csv", f"cat\n{LINES}\n"),
        ("header.txt", f"Name\n{LINES}\n"),
        ("bullets.txt", each("- {0}\n")),
        ("bullets.md", "# Cats\n\n" + each("* {0}\n")),
        ("numbered.txt", each("{1}. {0}\n")),
        ("commas.txt", ", ".join(LIST) + "\n"),
        ("ranked.txt", each("{0}\t{1}\n")),
        ("census.txt", each("{1},{0},F,70\n")),
        ("table.txt", "name,meaning\n" + each("{0},meaning{0}\n")),
        ("second.txt", "Meaning;Name\n" + each("Of{0};{0}\n")),
        ("bold.txt", each("- **{0}** - beloved\n")),
        ("labelled.txt", f"Our cats\n\nName\n{LINES}\n"),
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


@pytest.mark.parametrize(
    "entries",
    [
        ["Smith, John", "Jones, Ann"],
        ["3M", "7 Up", "Acme", "Bolt", "Cog"],
        ["Apollo 11", "Newport (Wales)", "Halo: Reach", "Acme", "Bolt"],
        ["#️⃣🐈", "🐈🐕"],
        ["The Goat Who Sold the Bishop", "One Long Night at the Lighthouse"],
    ],
)
def test_what_belongs_to_names_stays(tmp_path, entries):
    (tmp_path / "list.txt").write_text("\n".join(entries), encoding="utf-8")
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


def test_markovify_files_are_sources(run, examples, tmp_path):
    text = (states := examples / "states.txt").read_text()
    (whole := tmp_path / "whole.json").write_text(markovify.NewlineText(text).to_json())
    assert run(whole, "--seed", 1) == run(states, "--seed", 1)
    assert run(whole, states, "--seed", 1) == run(states, states, "--seed", 1)
    (bare := tmp_path / "bare.json").write_text(markovify.NewlineText(text, retain_original=False).to_json())
    assert "copies cannot be checked" in run(bare)[2]
    assert "copies cannot be checked" in run(bare, states)[2]


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_a_blend_keeps_to_its_weights(run, examples, tmp_path, share):
    text = (examples / "states.txt").read_text().lower().replace(" ", "")
    greek = text.translate({ord("a") + letter: ord("α") + letter for letter in range(26)})
    Model.blend([Model.from_text(text), Model.from_text(greek * 5)], [share, 1 - share]).save(tmp_path / "both.burble")
    found = run(tmp_path / "both.burble", "-n", 400, "--order", 1, "--seed", 1)[1].splitlines()
    assert sum(map(str.isascii, found)) / 400 == pytest.approx(share, abs=0.07)


def test_a_column_of_sentences_is_not_taken_for_the_names(run, tmp_path):
    (table := tmp_path / "cats.csv").write_text("Cat,Notes\n" + each("{0},Sleeps on the mat all day {1}\n"), "utf-8")
    status, out, err = run(table)
    assert (status, out) == (2, "")
    assert "--column" in err
    assert read_entries([str(table)], ReadOptions(column="cat"))[0] == LIST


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


WORDS = ["Marina", "Karin", "Dario", "Namora", "Jo", "Anne-Marie", "O'Neill", "Renée", "Zoë", "Ilse", "Tomas"]


def in_columns(gap, count=2, opening=""):
    rows = [WORDS[start : start + count] for start in range(0, len(WORDS), count)]
    return "".join(opening.format(number) + gap.join(row) + "\n" for number, row in enumerate(rows, 1))


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{label}\n" + "\n".join(WORDS)
            for label in ("Surname", "Town", "First Name", "last_name", "Prénom", "CATS")
        ),
        *(in_columns(gap, count) for gap in ("\t", "    ", ",", ";", " | ") for count in (2, 3)),
        "Boys\tGirls\n" + in_columns("\t"),
        "Rank\tMale name\tFemale name\n" + in_columns("\t", opening="{}\t"),
        "Our cats\n\n" + in_columns("   ", opening="{}. "),
        "Our cats\t\n\t\n" + in_columns("\t"),
        "```txt\n" + in_columns("\t") + "```\n",
        " ".join(WORDS),
        "Names: " + " ".join(WORDS),
        in_columns(" ", 6),
    ],
)
def test_every_name_is_learned_and_no_label(tmp_path, text):
    (tmp_path / "list.txt").write_text(text, encoding="utf-8")
    assert sorted(read_entries([str(tmp_path / "list.txt")], ReadOptions())[0]) == sorted(WORDS)


def test_no_column_of_names_in_a_table_is_dropped_in_silence(run, tmp_path):
    (table := tmp_path / "pets.csv").write_text("Cat,Dog\n" + in_columns(","), encoding="utf-8")
    assert "several columns of names" in run(table)[2]
    assert run(table, "--format", "text", "-n", 1)[0] == 0
    (both := tmp_path / "both.txt").write_text("\n".join(WORDS[::2] + WORDS[1::2]), encoding="utf-8")
    assert run(table, "--column", "cat", "--column", "dog", "--seed", 1) == run(both, "--seed", 1)


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_no_result_is_anywhere_in_a_long_line_of_names(run, examples, tmp_path, case):
    line = case((examples / "states.txt").read_text().replace(" ", "").replace("\n", " "))
    (tmp_path / "line.txt").write_text(line)
    assert read_entries([str(tmp_path / "line.txt")], ReadOptions())[0] == line.split()
    found = run(tmp_path / "line.txt", "-n", 2_000)[1].split()
    assert (len(found), [name for name in found if name in line]) == (2_000, [])


def test_a_first_name_that_ends_like_a_label_stays(tmp_path):
    (tmp_path / "list.txt").write_text("Cape Town\nDurban\nPaarl\n")
    assert read_entries([str(tmp_path / "list.txt")], ReadOptions())[0] == ["Cape Town", "Durban", "Paarl"]


def test_options_for_reading_are_not_ignored_beside_a_model(run, tmp_path):
    Model.from_text(LIST).save(tmp_path / "cats.burble")
    assert run(tmp_path / "cats.burble", "--column", "cat")[0] == 2
