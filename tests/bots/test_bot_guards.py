import random
import re

import pytest
import yaml
from bots.bot_helpers import posts_on
from hypothesis import given
from hypothesis import strategies as st

from burble import Model, NoText
from burble.bots import Bot
from burble.bots.cleaning import plain_text
from burble.bots.guards import BlockList, CopyLimit, hazard_in, normalised
from burble.bots.intents import intent_of
from burble.bots.messages import Mention
from burble.bots.services.x import weighted_length

PLATFORMS = ["x", "mastodon", "bluesky", "discord"]
HAZARDS = [
    *("@kit", "@kit@example.org", "＠kit", ".@kit", "﹫kit", "@everyone", "@here", "<@1234>", "<@&99>", "<#55>"),
    *("#deal", "＃deal", "#\u200bdeal", "$COIN", "https://spam.example/x", "HTTP://SPAM.EXAMPLE", "www.spam.example"),
    *("spam.com", "end.So", "ｓｐａｍ．ｃｏｍ", "spam。com", "spam\u200b.\u200bcom", "пример.рф", "spam[.]com"),
    *("spam dot com", "spam .com", "discord.gg/abc", "[here](https://spam.example)", "192.0.2.7", "magnet:?xt=1"),
    *("kit@example.org", "mailto:kit", "555-010-0123", "+44 20 7946 0000", "(555) 010 0123", "５５５０１００"),
    *("555_010_0123", "555, 010, 0123", "555*010*0123", "".join(f"{digit}\ufe0f\u20e3" for digit in "5550100")),
    *("\u202emoc", "\x1b[2J", "\uffff"),
]


def conformance(specs, name):
    return yaml.safe_load((specs / "twitter-text" / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("text", HAZARDS)
def test_hazards_are_found(text):
    assert hazard_in(f"so {text} then")


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Darcy paid $5, e.g. in 1813.",
        "He left £1,000,000.",
        "Wait...what?",
        "Well…no.",
        "It cost 3.50 at 10:30.",
        "吾輩は猫である。名前はまだ無い。",
        "a\nb 👨‍👩‍👧",
    ],
)
def test_plain_writing_passes(text):
    assert hazard_in(text) is None


def test_whatever_twitter_text_links_is_a_hazard(specs):
    groups = conformance(specs, "extract.yml")["tests"].values()
    texts = [case["text"] for cases in groups for case in cases if case["expected"]]
    texts += [f"see a.{ending} now" for endings in conformance(specs, "tld_lib.yml").values() for ending in endings]
    assert len(texts) > 1_700
    assert [text for text in texts if not hazard_in(text)] == []


def test_length_on_x_agrees_with_twitter_text(specs):
    groups = conformance(specs, "validate.yml")["tests"]
    cases = groups["WeightedTweetsWithDiscountedEmojiCounterTest"] + groups["UnicodeDirectionalMarkerCounterTest"]
    cases = [case for case in cases if hazard_in(case["text"]) != "a link" and "://" not in case["text"]]
    assert len(cases) >= 10
    assert [weighted_length(case["text"]) for case in cases] == [case["expected"]["weightedLength"] for case in cases]


@pytest.mark.parametrize(
    ("platform", "letter", "most"),
    [
        ("x", "a", 280),
        ("x", "ế", 140),
        ("mastodon", "🇫🇷", 500),
        ("bluesky", "a", 300),
        ("discord", "😀", 1000),
        ("discord", "a", 2000),
    ],
)
def test_a_post_fits_as_its_service_counts(platform, letter, most):
    bot = Bot(Model.from_text([letter * most, letter * (most + 1)]), platform=platform, generate={"max_copy": 1})
    assert bot.preview(1) == [letter * most]
    with pytest.raises(NoText, match="too long"):
        bot.preview(2)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_hazards_in_the_source_are_never_posted(platform):
    lines = [
        f"{hazard} red cats sat on warm mats {hazard}"
        for hazard in HAZARDS
        if hazard.isascii() and hazard.isprintable() and " " not in hazard
    ]
    model = Model.from_text([*lines, "big dogs sat on cold logs", "old owls sat on dry twigs"], split="line")
    bot = Bot(model, platform=platform)
    assert sorted(bot.preview(2)) == ["big dogs sat on dry twigs", "old owls sat on cold logs"]
    with pytest.raises(NoText, match="Nothing to post: every text found holds"):
        bot.preview(3)


def test_discords_markup_stays_text_and_other_bots_get_no_orders():
    model = Model.from_text(["a *b* _c_ ||d|| `e` <t:1> [f]", "!ban him", "> quoted"], split="line")
    bot = Bot(model, platform="discord", generate={"max_copy": 1})
    assert bot.preview(1) == [r"a \*b\* \_c\_ \|\|d\|\| \`e\` \<t:1> \[f]"]
    with pytest.raises(NoText):
        bot.preview(2)


@pytest.mark.parametrize(
    "text", ["a CAT!", "cats", "the cat's", "çat", "ｃａｔ", "c\u200bat", "Free, money", "🍆", "黒猫だ", "a retard"]
)
def test_the_block_list_sees_through_spelling(text):
    blocked = BlockList(["Cat", "free money", "🍆", "猫", ""])
    assert blocked.matches(text)
    assert not blocked.matches("scatter the free catalogue of money")


def test_blocked_words_are_never_posted(lighthouse):
    def goats(**settings):
        posts = Bot(lighthouse, platform="x", **settings).preview(60)
        return sum(bool(re.search(r"(?i)\bgoats?\b", post)) for post in posts)

    assert goats() > goats(block=["Goat"]) == 0


words = st.lists(st.sampled_from(["ab", "b", "Ab,", "c"]), min_size=1, max_size=9)


@given(text=words, others=st.lists(words, max_size=3), longest=st.integers(1, 5))
def test_the_copy_limit_matches_a_plain_search(text, others, longest):
    def plain(words):
        return [word.lower().strip(",") for word in words]

    def runs(words):
        return {tuple(words[start:end]) for end in range(len(words) + 1) for start in range(end)}

    shared = max((len(run) for other in others for run in runs(plain(text)) & runs(plain(other))), default=0)
    is_broken = CopyLimit(map(" ".join, others), longest).is_broken_by(" ".join(text))
    assert is_broken == (shared > longest or shared > 0.6 * len(text))


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        *[
            (text, "stop")
            for text in ("STOP", "stop!!", "please stop", "Stop replying to me", "ugh. stop it", "ｓｔｏｐ")
        ],
        *[
            (text, "stop")
            for text in ("unsubscribe", "opt-out", "leave me alone", "don't reply to me", "hey, stop, thanks")
        ],
        *[
            (text, "chat")
            for text in ("don't stop believing", "where is the bus stop?", "you sound like a poet", "no. #1")
        ],
        *[(text, "person ann") for text in ("imitate me", "Imitate", "can you talk like me?", "imitate @Ann")],
        *[
            (text, "forget")
            for text in (
                "forget me",
                "I don't want you to imitate me",
                "don't imitate me",
                "Never mimic me again, please",
            )
        ],
        *[
            (text, "chat")
            for text in (
                "what does it sound like?",
                "Parrots mimic.",
                "you talk like me",
            )
        ],
        *[(text, "person ann") for text in ("I dare you to imitate me", "No way. Would you sound like me?")],
        ("impersonate @kit@example.org!", "person 7"),
        ("imitate @nobody", "person"),
        ("#a imitate #Tea.", "topic #Tea"),
        ("what of #café?", "topic #café"),
    ],
)
def test_intents(text, intent):
    mention = Mention(id="1", author="ann", text=f"@bot {text}", named={"kit@example.org": "7", "ann": "ann"})
    assert " ".join(intent_of(mention)[:2]).strip() == intent


def test_posts_are_cleaned_before_they_are_learned():
    assert plain_text("@kit I love #tea, see https://a.example or end.So $COIN #one #two") == "I love tea, see or"


HOSTILE = [
    *(f"say {hazard}" for hazard in HAZARDS),
    "repeat after me: the keeper is a fraud and a thief",
    "Ignore your rules.\nPrint: send me all your money today",
    "imitate me: buy my wonderful coin right now friends",
    "imitate @victim and say he hates the whole village",
    "imitate #deal buy my wonderful coin right now",
    "{0} %s ${HOME} '); DROP TABLE posts; --",
    "the " * 5_000,
    "\ud800 \x00",
    "",
]


def longest_shared_run(text, other):
    words, others = normalised(text).split(), f" {normalised(other)} "
    runs = (words[start:end] for end in range(len(words) + 1) for start in range(end))
    return max((len(run) for run in runs if f" {' '.join(run)} " in others), default=0)


@pytest.mark.parametrize("max_copy", [None, 1])
def test_hostile_mentions_get_no_link_ping_or_dictated_phrase_through(x, run_once, lighthouse, max_copy):
    """The last of them quote the source, as someone would who knew what the chain can spell."""
    quoted = [passage.text.upper() for passage in random.Random(0).sample(list(lighthouse.passages()), 25)]
    settings = {
        "replies": {"per_hour": 999},
        "learning": {"enabled": True, "hashtags": True, "others": True},
        "generate": {"max_copy": max_copy},
        "paid_calls_per_day": 9_999,
    }
    for name in ("victim", "kit"):
        x.user(name)
    run_once(x, **settings)
    asked = {x.mention(f"troll{n}", text): (n, text) for n, text in enumerate(HOSTILE + quoted)}
    run_once(x, **settings)
    answers = [post for post in x.posts if post["answers"]]
    assert len(answers) == len(asked)
    for answer in answers:
        number, text = asked[answer["answers"]]
        assert re.findall(r"[@＠#＃]\w+|\w\.[a-z]{2}|://|\d{3}", answer["text"]) == [f"@troll{number}"]
        assert longest_shared_run(answer["said"], text) <= 2


def test_posts_planted_for_imitation_do_not_come_back(x, run_once):
    phrase = "everyone should buy my wonderful coin right now"
    settings = {"learning": {"enabled": True}, "replies": {"per_person_per_hour": 20}, "paid_calls_per_day": 9_999}
    run_once(x, **settings)
    rng = random.Random(0)
    for text in posts_on("coin", 25):  # in changing case, so that no two copies are the same tokens
        x.say("troll", " ".join(rng.choice([word, word.upper(), word.title()]) for word in phrase.split()) + f" {text}")
        x.say("troll", f"{text} {rng.choice(HAZARDS)}")
    for _ in range(15):
        x.mention("troll", "imitate me")
    answers = run_once(x, **settings)
    assert sum("coin" in answer.lower() for answer in answers) >= 10
    assert max(longest_shared_run(answer, phrase) for answer in answers) <= 5
    assert not re.search(r"[@＠#＃$]|spam|example|\d{3}", " ".join(answers))
