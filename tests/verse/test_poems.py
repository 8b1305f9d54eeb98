import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from verse.verse_checker import Source, faults, is_true_rhyme, scans, syllable_counts, words_of

from burble import BadOption, Model, NoText, OutOfTime, time_limit
from burble.forms import poem
from burble.forms.verse import material

CATS = "We like to hug the fat cat. They want to pat the big mat."
PENTAMETER = "01" * 5
FORMS = {
    "sonnet": ("ABAB CDCD EFEF GG", [PENTAMETER]),
    "haiku": ("ABC", [5, 7, 5]),
    "limerick": ("AABBA", ["01001001", "01001001", "01001", "01001", "01001001"]),
    "couplets": ("AA BB CC DD", [PENTAMETER]),
}


def source_of(model):
    return Source(" ".join(passage.text for passage in model.passages()))


@pytest.fixture(scope="module")
def text(examples):
    return (examples / "lighthouse.txt").read_text(encoding="utf-8")


@pytest.fixture(
    scope="module", params=["", "novels/pride-and-prejudice.txt", "novels/sherlock-holmes.txt", "verse/blake-songs.txt"]
)
def model(request):
    if not request.param:
        return request.getfixturevalue("lighthouse")
    return Model.from_files(request.getfixturevalue("shared_data") / "corpora" / request.param)


def test_the_checker_tells_good_verse_from_bad():
    assert scans("Shall I compare thee to a summer's day", PENTAMETER)
    assert not scans("Compare thee to a summer's day I shall not", PENTAMETER)
    assert not scans("Summer compare thee to a summer's day", PENTAMETER)
    assert not scans("in the sea air", "0101")
    assert syllable_counts("every fire") == {3, 4, 5}
    assert [is_true_rhyme("leave", word) for word in ("grieve", "believe", "leave", "leaf")] == [1, 0, 0, 0]
    assert faults("A goat.\nA boat.", "AA", ["01"]) == []
    assert [fault.split(":")[0] for fault in faults('A goat"\nGoats and', "AA", ["011"])] == [
        *("shape", "stray mark", "shape", "weak ending", "unfinished", "rhyme")
    ]
    source = Source("red cats sat; big dogs sat on logs")
    assert source.longest_copy("Red cats sat on logs") == 3
    assert source.foreign_steps("Red dogs sat\non logs. Big dogs") == [("red", "dogs")]


@pytest.mark.parametrize("form", FORMS)
def test_every_line_keeps_the_form_is_new_and_reads_on(model, form):
    source = source_of(model)
    for seed in range(8):
        written = poem(model, form, seed=seed)
        assert faults(written, *FORMS[form]) == []
        assert source.foreign_steps(written) == []
        for line in filter(None, written.splitlines()):
            assert source.longest_copy(line) <= min(6, 0.75 * len(words_of(line)))


def test_a_poem_is_more_than_a_list_of_sentences(model):
    stanzas = [stanza for seed in range(20) for stanza in poem(model, seed=seed).split("\n\n")]
    inner = [line for stanza in stanzas for line in stanza.split("\n")[:-1]]
    assert sum(line[-1] not in ".!?" for line in inner) > len(inner) / 10


@pytest.mark.parametrize("grammar", [True, False])
@pytest.mark.parametrize("form", ["haiku", "limerick"])
def test_the_form_is_kept_with_grammar_or_without(lighthouse, form, grammar):
    source = source_of(lighthouse)
    for seed in range(8):
        written = poem(lighthouse, form, grammar=grammar, seed=seed)
        assert faults(written, *FORMS[form]) == source.foreign_steps(written) == []


def test_grammar_keeps_a_subject_and_an_object_apart():
    """After "the dog", one sentence owes a verb and another nothing, which a plain chain cannot tell."""
    nouns = ["dog", "cat", "king", "queen", "boy", "girl", "horse", "goat"]
    triples = list(zip(nouns, nouns[1:] + nouns[:1], nouns[3:] + nouns[:3], strict=True))
    model = Model.from_text(
        " ".join(f"The {a} took the {b} to the {c}. Then the {c} saw the {a}." for a, b, c in triples)
    )
    noun = f"the (?:{'|'.join(nouns)})"
    sentence = re.compile(rf"(then )?{noun} (took|saw) {noun}( to {noun})*\.")

    def are_sound(grammar):
        poems = (poem(model, rhyme="A", syllables=8, grammar=grammar, seed=seed) for seed in range(40))
        return [bool(sentence.fullmatch(written.lower())) for written in poems]

    assert all(are_sound(True))
    assert all(are_sound(None))
    assert not all(are_sound(False))


def test_grammar_gives_way_on_a_small_source_unless_it_is_required(examples):
    model = Model.from_files(examples / "verse.txt")
    assert faults(poem(model, seed=1), *FORMS["sonnet"]) == []
    with pytest.raises(NoText, match="leave `grammar` automatic") as refusal:
        poem(model, grammar=True, seed=1)
    assert (refusal.value.impossible, refusal.value.option) == (False, "grammar")


def test_poems_differ(model):
    lines = [line for seed in range(10) for line in poem(model, seed=seed).split("\n") if line]
    assert len(set(lines)) > 2 / 3 * len(lines)


@pytest.mark.parametrize(
    ("options", "scheme", "shapes"),
    [
        ({"rhyme": "ABAB"}, "ABAB", [PENTAMETER]),
        ({"rhyme": "abcb", "syllables": 8}, "ABCB", [8]),
        ({"rhyme": "ABAB", "syllables": "8, 6"}, "ABAB", [8, 6]),
        ({"rhyme": "ABAB", "metre": "iambic", "syllables": [8, 6]}, "ABAB", ["01010101", "010101"]),
        ({"rhyme": "ABCB", "metre": "Iambic Tetrameter, iambic-trimeter"}, "ABCB", ["01010101", "010101"]),
        ({"rhyme": "AA", "metre": "trochaic tetrameter"}, "AA", ["10101010"]),
        ({"rhyme": "AA", "metre": ["001 001"]}, "AA", ["001001"]),
        ({"rhyme": "ABA BCB CC"}, "ABA BCB CC", [PENTAMETER]),
        ({"syllables": (5, 7, 5, 7, 7)}, "ABCDE", [5, 7, 5, 7, 7]),
        ({"syllables": "3-5-3"}, "ABC", [3, 5, 3]),
        ({"syllables": (2, 4, 6, 8, 2)}, "ABCDE", [2, 4, 6, 8, 2]),
        ({"form": "couplets", "metre": "iambic tetrameter"}, "AA BB CC DD", ["01010101"]),
        ({"form": "limerick", "syllables": "9,9,6,6,9"}, "AABBA", [9, 9, 6, 6, 9]),
        ({"acrostic": "Goat"}, "ABAB", [PENTAMETER]),
        ({"acrostic": "the moths"}, "ABB CDEDE", [PENTAMETER]),
        ({"acrostic": "a bit of a boat, Tim"}, "ABAB CDCD EFEF GG", [PENTAMETER]),
        ({"acrostic": "boat", "form": "couplets"}, "AABB", [PENTAMETER]),
        ({"acrostic": "hot tea", "form": "haiku"}, "ABC DEF", [5, 7, 5]),
        ({"acrostic": "bath", "rhyme": "ABBA", "syllables": 7}, "ABBA", [7]),
    ],
)
def test_forms_of_your_own(lighthouse, options, scheme, shapes):
    for seed in range(3):
        written = poem(lighthouse, **options, seed=seed)
        assert faults(written, scheme, shapes) == []
        if "acrostic" in options:
            assert re.findall(r"(?m)^\w", written) == re.findall(r"\w", options["acrostic"].upper())


def test_an_acrostic_drops_accents(lighthouse):
    assert re.findall(r"(?m)^\w", poem(lighthouse, "haiku", acrostic="Thé")) == list("THE")


def test_a_seed_gives_the_same_poem_whatever_came_before_and_from_any_thread(lighthouse, text):
    requests = [(form, seed) for seed in range(3) for form in ("haiku", "couplets")]
    fresh = Model.from_text(text)
    poem(fresh, "haiku", grammar=False)
    with ThreadPoolExecutor(4) as pool:
        poems = list(pool.map(lambda request: poem(fresh, request[0], seed=request[1]), requests[::-1]))
    assert poems[::-1] == [poem(lighthouse, form, seed=seed) for form, seed in requests]
    assert poem(lighthouse) != poem(lighthouse)


@pytest.mark.parametrize("reading", [{"unit": "char"}, {"fold": True}, {"split": "document"}, {"split": "line"}])
def test_any_way_of_reading_the_source_will_do(text, reading):
    assert faults(poem(Model.from_text(text, **reading), seed=1), *FORMS["sonnet"]) == []


def test_forgotten_text_is_in_no_later_poem(text):
    model = Model.from_text(text.replace("goat", "mule"))
    model.learn(text, source="goats")
    assert any("goat" in poem(model, "haiku", seed=seed) for seed in range(30))
    model.forget(source="goats")
    assert not any("goat" in poem(model, "haiku", seed=seed) for seed in range(30))


@pytest.mark.parametrize("most_words", [material.MAX_WORDS, 6_000])
def test_a_blend_keeps_to_its_weights(text, lighthouse, monkeypatch, most_words):
    monkeypatch.setattr(material, "MAX_WORDS", most_words)
    mules = Model.from_text(text.replace("goat", "mule") * 3)
    for weights, more, fewer in (([6, 1], "goat", "mule"), ([1, 6], "mule", "goat")):
        blend = Model.blend([lighthouse, mules], weights)
        written = " ".join(poem(blend, "haiku", seed=seed) for seed in range(150))
        assert written.count(more) > 1.5 * written.count(fewer)


def test_lines_from_part_of_a_long_source_copy_none_of_it(text, monkeypatch):
    monkeypatch.setattr(material, "MAX_WORDS", 3_000)
    model, source = Model.from_text(text), Source(text)
    for seed in range(10):
        written = poem(model, rhyme="ABAB", seed=seed)
        assert faults(written, "ABAB", [PENTAMETER]) == source.foreign_steps(written) == []
        assert all(source.longest_copy(line) <= 6 for line in written.splitlines())
    with pytest.raises(NoText) as refusal:
        poem(model, acrostic="x")
    assert not refusal.value.impossible


def test_lines_that_need_no_rhyme_may_share_one_if_they_must():
    lines = poem(Model.from_text(CATS), syllables="5,5", seed=1).splitlines()
    assert sorted(words_of(line)[-1] for line in lines) == ["cat", "mat"]


@pytest.mark.parametrize(
    ("source", "options", "message", "impossible"),
    [
        ("The cat sat.", {}, "no line of iambic pentameter that ends on a rhyme", True),
        ("The cat sat.", {"form": "haiku"}, "no line of 5 syllables", True),
        ("We walk along the shore.", {"rhyme": "A", "syllables": 6}, "other than copies", False),
        (CATS, {"syllables": 5}, "needs 7 sets of 2 words that rhyme, and new lines end in 1", False),
        (CATS, {"syllables": "5,5,5"}, "too few different last words: 2 for 3", False),
        ("Als Gregor eines Morgens aus unruhigen Träumen erwachte", {}, "needs English", True),
        ("吾輩は猫である。", {}, "needs English", True),
        ("吾輩は猫である。" * 20 + "The end.", {}, "needs English", True),
        ("... !", {}, "needs English", True),
    ],
)
def test_a_source_that_falls_short_is_told_what_it_lacks(source, options, message, impossible):
    with pytest.raises(NoText, match=message) as refusal:
        poem(Model.from_text(source), **options)
    assert refusal.value.impossible is impossible


def test_a_time_limit_stops_a_poem_even_when_its_lines_are_ready(lighthouse):
    poem(lighthouse)
    with pytest.raises(OutOfTime), time_limit(1e-9):
        poem(lighthouse)


def test_a_missing_initial_is_named(lighthouse):
    with pytest.raises(NoText, match="starts with X") as refusal:
        poem(lighthouse, acrostic="axe")
    assert (refusal.value.impossible, refusal.value.option) == (True, "acrostic")


def test_a_poem_needs_a_model_that_has_learned():
    with pytest.raises(NoText, match="not learned"):
        poem(Model())
    with pytest.raises(BadOption, match="Expected a Model"):
        poem("some text")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "sonet"}, "Did you mean 'sonnet'"),
        ({"form": ["haiku"]}, "form must be one of"),
        ({"rhyme": ""}, "a letter for each line"),
        ({"rhyme": "A1"}, "a letter for each line"),
        ({"rhyme": "A" * 101}, "100 lines"),
        ({"rhyme": "AA", "syllables": "5,7,5"}, "2 lines, but 3"),
        ({"syllables": 0}, "from 1 to 24"),
        ({"syllables": "5,x"}, "from 1 to 24"),
        ({"syllables": 7.5}, "from 1 to 24"),
        ({"syllables": []}, "empty list"),
        ({"syllables": range(10**12)}, "100 lines"),
        ({"syllables": "24,23,22"}, "60 syllables"),
        ({"syllables": "8,6,8", "metre": "iambic,trochaic"}, "Make them agree"),
        ({"syllables": 8, "metre": "iambic pentameter"}, "10 syllables, not 8"),
        ({"metre": "iambic pentametre"}, "Did you mean 'iambic pentameter'"),
        ({"metre": "000"}, "a 1 for each beat"),
        ({"metre": 101}, "metre must be"),
        ({"acrostic": "R2D2"}, "letters A to Z"),
        ({"acrostic": "кот"}, "letters A to Z"),
        ({"acrostic": "?"}, "letters A to Z"),
        ({"acrostic": "a" * 101}, "100 lines"),
        ({"acrostic": "goat", "form": "haiku"}, "4 letters, but the poem has 3 lines"),
        ({"grammar": "yes"}, "grammar must be True or False"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options(lighthouse, options, message):
    with pytest.raises(BadOption, match=message):
        poem(lighthouse, **options)
