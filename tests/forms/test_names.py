import doctest
import unicodedata
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from burble import BadOption, BadSource, Model, NoText
from burble.forms import names, naming

TINY = ["marina", "karin", "dario"]


@pytest.fixture(scope="module")
def states(examples):
    return (examples / "states.txt").read_text(encoding="utf-8").splitlines()


def letters(text):
    return regex.findall(r"\X", text)


def slow_names(entries, order, least, most, temperature=1):
    """Every new name with its chance, by following each path of a plain table of counts."""
    followers = defaultdict(Counter)
    for entry in entries:
        padded = [None] * order + letters(entry) + [None]
        for at in range(order, len(padded)):
            followers[tuple(padded[at - order : at])][padded[at]] += 1
    found, waiting = {}, [((None,) * order, 1.0)]
    while waiting:
        path, chance = waiting.pop()
        weights = {letter: count ** (1 / temperature) for letter, count in followers[path[-order:]].items()}
        for letter, weight in weights.items():
            onward = chance * weight / sum(weights.values())
            if letter is None and len(path) - order >= least:
                found["".join(path[order:])] = onward
            elif letter is not None and len(path) - order < most:
                waiting.append(((*path, letter), onward))
    return {name: chance for name, chance in found.items() if not any(name.lower() in it.lower() for it in entries)}


def test_the_docstring():
    assert doctest.testmod(naming) == (0, 1)


@pytest.mark.parametrize("order", [2, None])
def test_a_tiny_list_gives_all_that_it_has_but_no_piece_of_an_entry(order):
    assert sorted(names(TINY, 20, order=order)) == ["darin", "darina", "karina", "kario", "mario"]


def test_the_states_give_floridaho_and_oklabama(states):
    assert "Floridaho" in names(states, 100, start="flor", end="aho")
    assert "Oklabama" in names(states, 100, start="OK", end="ma")


def test_the_few_names_of_a_higher_order_are_mixed_in_first(states):
    best = {*slow_names(states, 4, 4, 14), *slow_names(states, 3, 4, 14)}
    tens = [names(states, seed=seed) for seed in range(10)]
    assert all(5 <= len(best.intersection(ten)) < 10 for ten in tens)
    assert len({ten[0] for ten in tens}) > 3


def test_names_are_distinct_new_and_like_the_list(states):
    found = names(states, 5_000, seed=1)
    whole = "\n".join(states).lower()
    assert len({name.lower() for name in found}) == 5_000
    assert not any(name.lower() in whole for name in found)
    assert all(4 <= len(name) <= 14 and name == name.title() == name.strip() for name in found)
    assert sum(map(len, found[:200])) / 200 == pytest.approx(sum(map(len, states)) / 50, abs=1.2)


@pytest.mark.parametrize("style", [str.upper, str.lower])
def test_names_follow_the_case_of_the_list(states, style):
    assert all(name == style(name) for name in names(map(style, states), 200, seed=1))


def test_capitals_inside_names_stay_where_the_list_has_them():
    found = names(["McDonald", "McKenna", "Rona", "Kenzie", "Lenny"], 50, order=2)
    assert "McKenzie" in found
    assert all(regex.fullmatch("(Mc)?[A-Z][a-z]+", name) for name in found)


def test_a_piece_in_another_case_is_still_a_piece():
    entries = ["Dianne", "Juliana", "Eva", "Marianella"]
    assert "Diana" in names(entries, 500, order=2)
    assert "Diana" not in names([*entries, "Indiana"], 500, order=2)


words = st.text("abAé", min_size=1, max_size=6)


@given(st.lists(words, min_size=1, max_size=6), st.integers(1, 3), st.data())
def test_exactly_the_names_of_a_slow_search_are_found(entries, order, data):
    piece = st.text("abé", max_size=2)
    end, contains, avoid = (data.draw(piece) for _ in range(3))
    start = data.draw(st.sampled_from(["", entries[0][:1], entries[0][:3]])).lower()
    every = {name.lower() for name in slow_names(entries, order, 2, 6)}
    expected = [
        name
        for name in every
        if name.startswith(start) and name.endswith(end) and contains in name and not (avoid and avoid in name)
    ]
    asked = {"start": start, "end": end, "contains": contains, "avoid": avoid, "min_chars": 2, "max_chars": 6}
    if expected:
        assert sorted(name.lower() for name in names(entries, 5_000, order=order, seed=0, **asked)) == sorted(expected)
    else:
        with pytest.raises(NoText) as refusal:
            names(entries, order=order, seed=0, **asked)
        assert refusal.value.impossible


def test_even_the_rarest_of_many_thousand_names_is_found(states):
    expected = slow_names(states, 2, 4, 13)
    assert len(expected) > 20_000
    assert sorted(names(states, 200_000, order=2, min_chars=4, max_chars=13, seed=1)) == sorted(expected)


@pytest.mark.parametrize(("temperature", "end"), [(1, ""), (0.5, ""), (1, "ro")])
def test_a_name_comes_first_as_often_as_the_chain_makes_it(temperature, end):
    entries = ["mara", "mara", "mara", "lari", "sari", "sari", "tamo", *["tami"] * 20, "kiro"]
    chances = {name: it for name, it in slow_names(entries, 1, 3, 5, temperature).items() if name.endswith(end)}
    asked = {"order": 1, "min_chars": 3, "max_chars": 5, "temperature": temperature, "end": end}
    firsts = Counter(names(entries, 1, seed=seed, **asked)[0] for seed in range(600))
    for name in sorted(chances, key=chances.get)[-3:]:
        assert firsts[name] / 600 == pytest.approx(chances[name] / sum(chances.values()), abs=0.06)


def test_a_cold_chain_still_gives_as_many_as_were_asked_for(states):
    assert len(set(names(states, 500, temperature=0.01, order=2))) == 500


def test_all_the_limits_at_once(states):
    found = names(states, 30, start="ma", end="IA", contains=["r", "n"], avoid="or", min_chars=9, max_chars=11)
    assert len(found) == 30
    assert all(regex.fullmatch("(?i)(?=.*r)(?=.*n)(?!.*or)(?-i:Ma).{5,7}ia", name) for name in found)


def test_a_space_is_a_letter(states):
    assert all(" " in name for name in names(states, 50, contains=" "))
    assert not any(" " in name for name in names(states, 500, avoid=[" "]))


def test_a_start_that_opens_no_entry_is_taken_from_inside_one(states):
    found = names(states, 20, start="ri")
    assert len(found) == 20
    assert all(name.startswith("Ri") for name in found)


def test_the_automatic_length_makes_room_for_what_was_asked(states):
    assert all(len(name) >= 20 for name in names(states, min_chars=20))
    assert {len(name) for name in names(states, max_chars=3)} == {3}
    assert all(name.startswith("Massachusetts") for name in names(states, 2, start="Massachusetts"))


def test_one_odd_entry_does_not_set_the_length(states):
    assert max(map(len, names([*states, "Rhode Island and Providence Plantations"], 2_000, seed=1))) <= 14


@pytest.mark.parametrize(
    "entries",
    [
        ["Марина", "Карин", "Дарио"],
        ["山田太郎", "中田次郎", "山本太一"],
        ["लक्ष्मी", "लक्षिता", "रक्षिका", "रमिता"],
        ["مريم", "كريمة", "سليم", "سمير"],
        ["👩‍👩‍👧🇫🇷👍🏽🐈", "🇩🇪🇫🇷👍🏽🧑‍🚀", "👍🐈🇩🇪"],
        ["Ọ̀ṣọ́lá", "Bọ́lájí", "Adéọ́lú"],
    ],
)
def test_no_letter_of_any_script_is_split(entries):
    entries = [unicodedata.normalize("NFC", entry) for entry in entries]
    found = names(entries, 1_000, order=1, min_chars=3, max_chars=5)
    assert sorted(found) == sorted(slow_names(entries, 1, 3, 5))


def test_an_accent_is_one_letter_however_it_was_typed():
    entries = ["Zoélie", "Noémi", "Joel"]
    apart = [unicodedata.normalize("NFD", entry) for entry in entries]
    assert sorted(names(apart, contains="E\u0301", order=2)) == ["Noélie", "Zoémi"]


def test_brackets_stay_in_pairs():
    found = names(["Newport (Wales)", "Stockport", "Bradford (Avon)", "Wales", "Wilford"], 200, min_chars=4)
    assert any("(" in name for name in found)
    assert all(name.count("(") == name.count(")") for name in found)


def test_a_seed_repeats_and_more_names_only_add_to_it(states):
    assert names(states, 400, seed=3)[:10] == names(states, seed=3) != names(states, seed=4)
    assert names(states) != names(states)
    assert names(set(states), seed=3) == names(sorted(states), seed=3)


@pytest.mark.parametrize("reading", [{}, {"unit": "char"}, {"split": "document"}])
def test_a_model_of_a_list_is_that_list(states, examples, reading):
    assert names(Model.from_files(examples / "states.txt", **reading), seed=1) == names(states, seed=1)


def test_a_model_of_prose_gives_its_names_or_else_its_words(states, lighthouse):
    single = [state for state in states if " " not in state]
    prose = " ".join(f"Then we drove on to {state} in the rain." for state in single)
    assert names(Model.from_text(prose), seed=1) == names(single, seed=1)
    assert all(name.isalpha() for name in names(lighthouse, 100))


def test_what_a_model_forgets_is_in_no_name():
    model = Model.from_text([*TINY, "zarik"])
    assert "zario" in names(model, 50)
    model.forget("zarik")
    assert not any("z" in name for name in names(model, 50))


def test_threads_share_a_model(states):
    model = Model.from_text(states)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda seed: names(model, 300, seed=seed), range(8)))
    assert found == [names(states, 300, seed=seed) for seed in range(8)]


@pytest.mark.parametrize(
    ("source", "asked", "error", "message"),
    [
        ([], {}, BadSource, "no names"),
        (Model.from_text(","), {}, BadSource, "no names"),
        (Model(), {}, BadSource, "no names"),
        ("states.txt", {}, BadSource, "list of names"),
        (["ann", 3], {}, BadSource, "must be a string, not 3"),
        (["a" * 200], {}, BadSource, "too long"),
        (Model.from_text("吾輩は猫である。名前はまだ無い。"), {}, BadSource, "prose without spaces"),
        (["bob"], {}, NoText, "Add entries"),
        (TINY, {"contains": "z"}, NoText, "no 'z'"),
        (TINY, {"end": "ar"}, NoText, "keeps to `end`"),
        (TINY, {"start": "mari", "max_chars": 3}, NoText, "Impossible"),
        (TINY, {"avoid": 3}, BadOption, "avoid must"),
        (TINY, {"n": -1}, BadOption, "n must"),
        (TINY, {"min_chars": 101}, BadOption, "at most 100"),
        (TINY, {"start": "a" * 101}, BadOption, "at most 100"),
        (TINY, {"contains": list("abcdefghi")}, BadOption, "at most 8"),
        (TINY, {"avoid": [f"{number:010}" for number in range(600)]}, BadOption, "3,000"),
        (TINY, {"temperature": 0}, BadOption, "temperature"),
    ],
)
def test_refusals_name_the_cause(source, asked, error, message):
    with pytest.raises(error, match=message):
        names(source, **asked)
