"""markovify's JSON as a source of burble's own."""

import gzip
import io
import json
import warnings
from collections import Counter

import markovify as real
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import BARN, TINY

from burble import BadModelFile, BadOption, BadSource, Model
from burble import markovify as ours
from burble.cli import main
from burble.model import snapshot_of

BEGIN, END = real.chain.BEGIN, real.chain.END
texts = st.lists(st.lists(st.sampled_from(["aa", "b", "c"]), min_size=1, max_size=7), min_size=1, max_size=6).map(
    lambda runs: "\n".join(map(" ".join, runs)) + " aa"
)


def loaded(folder, text):
    (folder / "model.json").write_text(text)
    with warnings.catch_warnings(action="ignore"):
        return Model.load(folder / "model.json")


def chances_of(model, order):
    snapshot = snapshot_of(model)
    chain, spellings = snapshot.chain(order).merged, snapshot.corpus.vocabulary.spellings
    contexts, chances = [((BEGIN,) * order, 0)], {}
    for context, state in contexts:
        for edge in range(chain.first[state], chain.first[state + 1]):
            target = int(chain.targets[edge])
            word = spellings[chain.heads[target]] or END
            chances[context, word] = chain.chances[edge]
            if word != END and (following := ((*context[1:], word), target)) not in contexts:
                contexts.append(following)
    return chances


@given(texts, texts, st.integers(1, 3), st.sampled_from([1, 2, 0.3, 1000]), st.booleans(), st.booleans(), st.booleans())
def test_the_chain_is_the_one_that_was_saved(tmp_path_factory, one, other, order, weight, keeps, keeps_other, compiled):
    parts = [real.NewlineText(text, order, retain_original=kept) for text, kept in ((one, keeps), (other, keeps_other))]
    saved, folder = real.combine(parts, [weight, 1]), tmp_path_factory.mktemp("json")
    model = loaded(folder, (saved.compile() if compiled else saved).to_json())
    model.save(folder / "model.burble")
    with warnings.catch_warnings(action="ignore"):
        again = Model.load(folder / "model.burble")
    table = saved.chain.model
    expected = {(state, word): n / sum(row.values()) for state, row in table.items() for word, n in row.items()}
    assert chances_of(model, order) == chances_of(again, order) == pytest.approx(expected)


def test_a_chain_edited_out_of_balance_is_steered_exactly(tmp_path):
    table = {
        (BEGIN,): {"aa": 1, "b": 3, "lost": 0},
        ("aa",): {"c": 9, END: 1},
        ("b",): {"c": 1, END: 1},
        ("c",): {END: 1},
    }
    model = loaded(tmp_path, real.Chain.from_json(table).to_json())
    counts = Counter(model.sentences(4000, contains="c", order=1, seed=0))
    assert counts["aa c"] / 4000 == pytest.approx(0.25 * 0.9 / (0.25 * 0.9 + 0.75 * 0.5), abs=0.03)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda d: json.dumps(d, indent=2, sort_keys=True),
        lambda d: json.dumps(json.dumps(d)),
        lambda d: json.dumps({"name": "barn", **d}),
        lambda d: json.dumps({"model": json.dumps(d)}),
    ],
)
def test_a_model_with_its_text_is_an_ordinary_one_however_it_was_written(tmp_path, dump, encoding):
    (tmp_path / "barn.txt").write_text(dump(real.NewlineText(f" {BARN}").to_dict()), encoding)
    model = Model.from_files(tmp_path / "barn.txt")
    assert model.sentences(20, seed=1) == Model.from_text(BARN, split="line").sentences(20, seed=1)


def test_without_its_text_it_says_that_copies_cannot_be_checked(tmp_path):
    (tmp_path / "tiny.json").write_text(real.NewlineText(TINY, retain_original=False).to_json())
    with pytest.warns(UserWarning, match="copies cannot be checked"):
        model = Model.load(tmp_path / "tiny.json")
    assert len(set(model.sentences(100, seed=0))) == 4
    assert model.sentence(start="red", end="logs") == "red cats sat on cold logs"
    assert dict(model.suggest("cats sat on")) == {"warm": 0.5, "cold": 0.5}
    for refused in (
        lambda: model.sentence(order=3),
        lambda: model.sentence(max_copy=0.7),
        lambda: model.explain("red"),
    ):
        with pytest.raises(BadOption, match="without its text"):
            refused()
    model.learn("old owls sat on hay")
    assert "old owls sat on hay" not in model.sentences(100, seed=0)


def test_a_model_of_letters_is_known_by_its_tokens(tmp_path):
    saved = real.Text(None, parsed_sentences=[list("tab cat"), list("cab mat")])
    assert loaded(tmp_path, saved.to_json()).sentence(start="tab", max_chars=7) == "tab mat"


@pytest.mark.parametrize(
    ("command", "status"),
    [
        *((f"{name} M", 0) for name in ("generate", "read", "info", "chain", "train -o new.burble")),
        ("generate M --words 12", 0),
        ("forget M --author ann", 2),
        ("train tiny.txt -o M", 2),
        ("train tiny.txt -o M --append", 2),
        ("generate tiny.txt -o M", 2),
    ],
)
def test_commands_read_it_and_never_write_over_it(tmp_path, monkeypatch, capsys, command, status):
    monkeypatch.chdir(tmp_path)
    saved = real.NewlineText(TINY).chain.to_json()
    (tmp_path / "m.json").write_text(saved)
    (tmp_path / "tiny.txt").write_text(TINY)
    with pytest.raises(SystemExit) as stop:
        main(command.replace("M", "m.json").split())
    assert (stop.value.code, (tmp_path / "m.json").read_text()) == (status, saved)
    assert ("copies cannot be checked" in capsys.readouterr().err) == (status == 0)


@pytest.mark.parametrize(
    ("chain", "cause"),
    [
        ('[[["___BEGIN__"], {"a": 1}], [["a"', "cut short"),
        ("[]", "list of states"),
        ('[[["___BEGIN__"]]]', "each entry"),
        ('[[["___BEGIN__"], {"a": "many"}]]', "each entry"),
        ('[[["___BEGIN__"], {"a": -1}]]', "negative"),
        ('[[["___BEGIN__"], {"a": 1, "b": NaN}]]', "not finite"),
        ('[[["___BEGIN__"], [["a", "b"], [1]]]]', "totals"),
        ('[[["___BEGIN__"], {"a": 1}], [["a", "b"], {"c": 1}]]', "one size"),
        ('[[["a"], {"b": 1}]]', "nowhere to begin"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_malformed_json_is_named_as_such(tmp_path, chain, cause):
    text = json.dumps({"state_size": 1, "chain": chain})
    with pytest.raises(ValueError, match=f"Not a markovify model.*{cause}"):
        ours.Text.from_json(text)
    with pytest.raises(BadModelFile, match=rf"model\.json.*{cause}"):
        loaded(tmp_path, text)


def test_a_chain_that_never_ends_is_refused(tmp_path):
    with pytest.raises(BadModelFile, match="no way from a beginning to an end"):
        loaded(tmp_path, '[[["___BEGIN__"], {"a": 1}], [["a"], {"a": 1, "b": 1}]]')


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code, *capsys.readouterr()


@pytest.mark.parametrize("part", [lambda model: model, lambda model: model.chain])
def test_gzipped_or_on_standard_input(tmp_path, monkeypatch, capsys, part):
    saved, path = part(real.NewlineText(TINY)).to_json().encode(), tmp_path / "m.json.gz"
    path.write_bytes(packed := gzip.compress(saved))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(saved))))
    for source in (path, "-"):
        assert run(capsys, "generate", source, "--start", "red", "--end", "logs")[:2] == (
            0,
            "red cats sat on cold logs\n",
        )
    with warnings.catch_warnings(action="ignore"):
        assert Model.load(path).info().passages == 2
    assert (run(capsys, "forget", path, "red cats sat on warm mats")[0], path.read_bytes()) == (2, packed)
    path.write_bytes(packed[:-12])
    with pytest.raises(BadModelFile, match="cut short"):
        Model.load(path)


def test_in_a_folder_it_is_left_out_as_other_models_are(tmp_path):
    (tmp_path / "text.json").write_text(real.NewlineText(BARN).to_json())
    (tmp_path / "chain.json").write_text(real.NewlineText(BARN).chain.to_json())
    with pytest.raises(BadSource, match="saved models: 2"):
        Model.from_files(tmp_path)
    (tmp_path / "tiny.txt").write_text(TINY)
    assert [passage.text for passage in Model.from_files(tmp_path, split="line").passages()] == TINY.splitlines()


def test_several_models_in_a_file_are_refused_and_other_json_is_not_taken_for_one(tmp_path):
    saved = real.NewlineText(TINY).to_json()
    with pytest.raises(BadModelFile, match="one model to a file"):
        loaded(tmp_path, json.dumps({"ann": saved, "bob": saved}))
    (tmp_path / "other.json").write_text('{"chain": [["a b c"], ["d e f"]]}')
    assert Model.from_files(tmp_path / "other.json").info().tokens == 6


def test_a_windows_encoding(tmp_path):
    saved = real.NewlineText("the café is très naïve", well_formed=False).to_dict()
    (tmp_path / "m.json").write_text(json.dumps(saved, ensure_ascii=False), "cp1252")
    assert next(Model.from_files(tmp_path / "m.json", encoding="cp1252").passages()).text == "the café is très naïve"


def test_part_of_speech_tags_are_dropped(tmp_path):
    saved = real.NewlineText("\n".join(" ".join(f"{word}::NN" for word in line.split()) for line in TINY.splitlines()))
    assert loaded(tmp_path, saved.to_json()).sentence(start="red") == "red cats sat on cold logs"


@pytest.mark.parametrize("weights", [[1, 1], [1, 3]])
def test_a_few_words_of_an_unspaced_script_leave_it_a_model_of_words(tmp_path, weights):
    lines = [" ".join(f"w{number}" for number in range(40)), "we ate 寿司 緑茶 too, ¯\\_(ツ)_/¯"]
    saved = real.combine([real.NewlineText(line, well_formed=False) for line in lines], weights)
    model = loaded(tmp_path, saved.to_json())
    assert (model.info().unit, [passage.text for passage in model.passages()]) == ("word", lines)
    assert model.sentence(contains="寿司", order=3, max_copy=1) == lines[1]
    assert chances_of(model, 2)[(BEGIN, BEGIN), "we"] == pytest.approx(weights[1] / sum(weights))


def test_a_chain_of_digits_is_not_one_of_letters(tmp_path):
    assert loaded(tmp_path, real.Chain([[1, 2, 3]], 1).compile().to_json()).sentence() == "1 2 3"


def test_sentences_that_are_not_lists_of_words():
    with pytest.raises(ValueError, match="parsed_sentences"):
        ours.Text.from_dict(real.NewlineText(TINY).to_dict() | {"parsed_sentences": [[["red"]]]})


def test_a_bare_chain_in_a_folder_is_not_learned_as_prose_whatever_its_name(tmp_path):
    (tmp_path / "chain.txt").write_text(real.NewlineText(BARN).chain.to_json())
    (tmp_path / "tiny.txt").write_text(TINY)
    assert [passage.text for passage in Model.from_files(tmp_path).passages()] == TINY.splitlines()
