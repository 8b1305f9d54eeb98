"""Subjects, replies, mash-ups and dialogue."""

from collections import Counter
from itertools import pairwise

import pytest
from reference import TINY, assert_distributed, steps

from burble import BadOption, Document, Model, NoText

PAGE = """The committee met in the morning and voted to close the old bridge.
Every member of the council has promised to pay for the new road.
We have asked the mayor to write a letter to the governor of the state.
The budget was approved at the end of a very long day."""


def trigrams(text):
    return set(zip(*(text.split()[at:] for at in range(3)), strict=False))


def trigrams_of(model):
    return set().union(*(trigrams(passage.text) for passage in model.passages()))


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("Who is the bishop?", "bishop"),
        ("Tell me about the goats", "goat"),
        ("What do you think of my aunt?", "aunt"),
        ("hello, do you know anything about ferries?", "ferry"),
        ("Write down your views on the fog", "fog"),
        ("Tell me about Mr. Turnip Soup", "turnip soup"),
        ("What happened to the inspector's?", "inspector"),
    ],
)
def test_a_reply_is_about_the_subject(lighthouse, message, subject):
    assert all(subject in lighthouse.reply(message, seed=seed).lower() for seed in range(5))


@pytest.mark.parametrize(
    ("path", "questions", "subjects"),
    [
        (
            "ru-pushkin-kapitanskaya-dochka.txt",
            ["Кто такой {}?", "Расскажи про {}"],
            {"Пугачев": "пугачев", "Швабрина": "швабрин"},
        ),
        (
            "ja-soseki-botchan.txt",
            ["{}について教えて", "{}は誰ですか"],
            {"山嵐": "山嵐", "赤シャツ": "赤シャツ", "清": "清"},
        ),
    ],
)
def test_replies_find_the_subject_in_other_languages(shared_data, path, questions, subjects):
    model = Model.from_files(shared_data / "corpora/languages" / path)
    for question in questions:
        for asked, stem in subjects.items():
            assert stem in model.reply(question.format(asked), seed=0).lower()


def test_about_takes_any_form_of_any_of_its_words(lighthouse):
    texts = lighthouse.sentences(30, about="the walruses and bishops", seed=0)
    assert all("walrus" in text or "bishop" in text for text in texts)
    assert any("walrus" not in text for text in texts)


def test_a_subject_that_the_source_lacks_gets_near_words(lighthouse):
    for ask in (lighthouse.sentence, lighthouse.text):
        with pytest.raises(NoText, match="Did you mean 'walrus'") as caught:
            ask(about="the walrsu")
        assert (caught.value.impossible, caught.value.option) == (True, "about")


@pytest.mark.parametrize("options", [{}, {"grammar": False}, {"order": 1}, {"contains": "mayor"}, {"max_words": 12}])
@pytest.mark.parametrize("is_blend", [False, True])
def test_a_mash_up_draws_on_a_page_and_a_far_longer_text(lighthouse, is_blend, options):
    page = Model.from_text(PAGE)
    if is_blend:
        both = Model.blend([page, lighthouse])
    else:
        both = Model.from_text([Document(PAGE, "page"), *lighthouse.passages()])
    own, other = trigrams_of(page), trigrams_of(lighthouse)
    for text in both.sentences(10, mix=True, seed=0, **options):
        assert trigrams(text) & (own - other)
        assert trigrams(text) & (other - own)


@pytest.mark.parametrize("split", ["auto", "document"])
def test_the_voices_of_a_blend_are_its_parts(lighthouse, split, tmp_path):
    assert Model.blend(list(map(Model.from_text, TINY.splitlines()))).sentence(mix=True)
    texts = [passage.text for passage in lighthouse.passages()]
    log = Model.from_text([Document(" ".join(texts[:99]), "a"), Document(" ".join(texts[99:]), "b")], split=split)
    Model.blend([log, page := Model.from_text(PAGE, split=split)]).save(tmp_path / "blend.burble")
    for text in Model.load(tmp_path / "blend.burble").sentences(20, mix=True, seed=0):
        assert trigrams(text) & (trigrams_of(page) - trigrams_of(log))


def test_a_subject_is_not_found_in_a_piece_of_another_word():
    with pytest.raises(NoText, match="does not have"):
        Model.from_text("猫が庭で宙返りをする。犬が庭で遊んでいる。").sentence(about="宇宙船")
    with pytest.raises(NoText, match="does not have"):
        Model.from_text("we made plans\nthey made tea").sentence(about="planes")


def test_a_folder_beside_another_source_is_one_voice():
    speeches = [
        Document("red cats sat on warm mats", "all/speeches/1.txt"),
        Document("big dogs sat on cold logs", "all/speeches/2.txt"),
    ]
    both = Model.from_text([*speeches, Document("old owls sat on tall oaks", "all/novel.txt")])
    assert all("owls" in text or "oaks" in text for text in both.sentences(30, mix=True, seed=0))
    assert "red cats sat on cold logs" in Model.from_text(speeches).sentences(2, mix=True, seed=0)


def test_a_mash_up_needs_two_voices_that_meet(lighthouse):
    with pytest.raises(NoText, match="two sources or two authors"):
        lighthouse.sentence(mix=True)
    apart = Model.from_text([Document(TINY, "one"), Document("der Hund bellt\ndie Katze schläft", "other")])
    with pytest.raises(NoText, match="never meet") as caught:
        apart.sentence(mix=True)
    assert (caught.value.impossible, caught.value.option) == (True, "mix")


@pytest.fixture(scope="module")
def chat(lighthouse):
    """Ben always answers Ann. After him come Ann twice as often as Cy, and after Cy always Ann."""
    order = ["Ann", "Ben", "Ann", "Ben", "Cy", "Ann", "Ben"] * 100
    return Model.from_text(
        [Document(each.text, "chat", author) for each, author in zip(lighthouse.passages(), order, strict=False)]
    )


def test_a_dialogue_follows_the_sources_turn_taking(chat):
    pairs = Counter(pairwise(turn.author for turn in chat.dialogue(300, seed=0)))
    assert set(pairs) == {("Ann", "Ben"), ("Ben", "Ann"), ("Ben", "Cy"), ("Cy", "Ann")}
    assert_distributed(["Ann"] * pairs["Ben", "Ann"] + ["Cy"] * pairs["Ben", "Cy"], {"Ann": 2, "Cy": 1})


def test_each_turn_keeps_to_one_persons_words_and_takes_up_the_last(chat):
    turns = chat.dialogue(30, authors=["ann", "CY"], seed=0)
    assert turns == chat.dialogue(30, authors=["ann", "CY"], seed=0)
    assert {turn.author for turn in turns} == {"Ann", "Cy"}
    for turn in turns:
        own = [passage.text.split() for passage in chat.passages() if passage.author == turn.author]
        assert set(steps([turn.text.split()], 1)) <= set(steps(own, 1))
    stems = [{word.strip('.,"').lower()[:4] for word in turn.text.split() if len(word) > 3} for turn in turns]
    assert sum(bool(one & other) for one, other in pairwise(stems)) > 20


def test_a_dialogue_is_steered(chat):
    turns = chat.dialogue(4, start="my aunt", end="goat", avoid="fog", max_words=14, seed=0)
    assert turns[0].text.lower().lstrip('"').startswith("my aunt")
    assert turns[-1].text.rstrip('.!?"').endswith("goat")
    assert all(len(turn.text.split()) <= 14 and "fog" not in turn.text for turn in turns)
    with pytest.raises(BadOption, match="mix"):
        chat.dialogue(mix=True)


def test_a_dialogue_that_fails_says_whose_words_fell_short():
    lines = [*TINY.splitlines(), "old owls flew over the barn", "young bats flew over a hill"]
    model = Model.from_text(
        [Document(line, "", author) for line, author in zip(lines, ["ann", "ann", "ben", "ben"], strict=True)]
    )
    for options, option in (
        ({"unique": True}, "unique"),
        ({"max_words": 2}, "max_words"),
        ({"contains": ["owls", "cats"]}, "contains"),
    ):
        with pytest.raises(NoText, match=r"words of '(ann|ben)' alone") as caught:
            model.dialogue(9, seed=0, **options)
        assert caught.value.option == option


def test_someone_with_too_little_text_is_named(chat):
    model = Model.from_text([*chat.passages(), Document("ok", "chat", "Dee")])
    with pytest.raises(NoText, match="too little text by 'Dee'"):
        model.dialogue(authors=["Ann", "Dee"])
    with pytest.warns(UserWarning, match="'Dee', who will not speak") as caught:
        assert len(model.dialogue(3, seed=0)) == 3
    assert caught[0].filename == __file__
    with pytest.raises(NoText, match=r"nothing in the source is by 'Anne'.*'ann'"):
        model.dialogue(authors=["Anne", "Ben"])
    with pytest.raises(NoText, match="two authors or more"):
        Model.from_text(TINY).dialogue()
