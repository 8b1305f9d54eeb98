import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burble.text.scripts import UNSPACED_RANGES, has_unspaced
from burble.text.sentences import ends_sentence, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Vale joined the U.S. Navy with J. Roe. |She holds a Ph.D. in maths. |It cost $3.50. |Was it No. 5? |Yes!",
        "“Go home. |It is late. |Take the goat.” |He took it.",
        "\"Go home. |'Take the goat.' |That is Mr. Pym's advice.\" |\"I won't.\"",
        "“Who rang the bell?” cried he. |Nobody knew.",
        '"Stop!" Mr. Pym shouted. |"Why?" I asked. |"Because!" |Pym sat down.',
        "Oh! my poor hat. |It is _ruined._ |Buy another.",
        "it rained. |we stayed in! |was it fun? |no",
        "I went out early. |it was cold.",
        "She gave it to me. |I felt ill. |See no. 5 for the rest.",
        "We shall build it. |(Applause.) |Then we shall paint it.",
        "The ferry (built ca. 1900, cap. Twelve) sank. |See example.Org for more.",
        "1. Feed the goat. |2. Count the gulls.",
        "— Уехал! — сказала она. |— Когда же? |Это знал А. С. Петров и не сказал.",
        "»Komm her. |Es ist der 3. Oktober und nicht Mai.« |»Nein!« rief er.",
        "« Il est tard ! » dit-il. |« Partons. » |Et les chats partirent.",
        "M. Roy est là avec J.-P. Blanc et É. Noir. |Il prend la vitamine C. |Les autres ne disent pas non.",
        "El libro de E. Gil y los de Á. Paz. |Nadie vino.",
        "The talk by Ł. Nowak was long. |Ο Γ. Παππάς ήρθε.",
        "Das ist der 17. Versuch vom 1. FC Ulm. |Er kam um 3. |Wir nicht.",
        "यह घर है। |वह पेड़ है।",
        "猫が庭で寝ている。|犬が庭で遊んでいる。",
        "「寒い。|帰ろう。」と彼は言った。|「本当？」|誰も答えない。",
        "“下雨了！……”|他有３．５元。|好!|走吧。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split_sentences([marked.replace("|", "")]) == [part.strip() for part in marked.split("|")]


def test_a_paragraph_ends_a_sentence_even_without_a_stop():
    paragraphs = ["The Goat", "", "He ate it!", "and then", "The end."]
    assert split_sentences(paragraphs) == ["The Goat", "He ate it!", "and then", "The end."]


def test_long_text_is_split_alike_from_end_to_end():
    sentences = [f"Then Mr. Pym saw {'big ' * (n % 7)}gull number {n} in Zürich." for n in range(3000)]
    assert split_sentences([" ".join(sentences)]) == sentences


@pytest.mark.parametrize("ending", ["", "."])
@pytest.mark.parametrize("count", [101, 126, 3000])
def test_text_without_stops_gives_runs_of_sentence_length(count, ending):
    text = " ".join(f"word{n}" for n in range(count)) + ending
    runs = split_sentences([text])
    lengths = {len(run.split()) for run in runs}
    assert " ".join(runs) == text
    assert lengths <= set(range(10, 26))
    assert len(lengths) > 3


def test_unspaced_text_without_stops_gives_runs():
    runs = split_sentences(["小猫在花园里睡觉" * 100])
    assert all(10 <= len(run) < 35 for run in runs)


def test_thai_is_cut_at_its_spaces_and_never_before_a_combining_mark():
    clause = "แมวนอนอยู่ในสวนหลังบ้านทั้งวัน"
    assert split_sentences([" ".join([clause] * 9)]) == [clause] * 9
    runs = split_sentences([clause * 30])
    assert len(runs) > 20
    assert not any(unicodedata.category(run[0]) == "Mn" for run in runs)


@pytest.mark.parametrize("text", ["The sea rose, " + "and the boat rose with it, " * 70 + "twice.", "a" * 9000])
def test_a_long_sentence_or_word_stays_whole(text):
    assert split_sentences([text]) == [text]


@given(st.lists(st.sampled_from([*"aB1.!?\"“”'()—_ \0\ud800é", ". ", "Mr. ", " me. "]), max_size=60).map("".join))
def test_words_of_spaced_scripts_are_never_cut(text):
    assert " ".join(split_sentences([text])).split() == text.split()


def test_any_kind_of_space_may_stand_between_a_capital_and_a_dot():
    spaces = [space for space in map(chr, range(0x3001)) if unicodedata.category(space) == "Zs"]
    for space in spaces:
        sentence = f"We took plan B{space}. It failed."
        assert " ".join(split_sentences([sentence])) == sentence


@pytest.mark.parametrize("text", ["Go.", "“Go…” ", "{Go!}", "Go‼", "〔行く。〕", "行く．", "घर॥", "`Go.`"])
def test_a_stop_ends_a_sentence_behind_any_closing_marks(text):
    assert ends_sentence(text)
    assert not ends_sentence(text + "on")


def test_the_quick_test_for_unspaced_scripts_agrees_with_their_ranges():
    characters = "".join(map(chr, range(0x33000)))
    assert list(filter(has_unspaced, characters)) == re.findall(f"[{UNSPACED_RANGES}]", characters)
