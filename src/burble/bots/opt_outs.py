"""Tell a request to be left alone from a remark that uses the same words.

A classifier weighs the mention and each of its sentences, which catches indirect wordings. Rules make sure of the plain
commands. They search each clause for one, and the words before it then say whether it is meant for the bot:

    "could you please stop"   ->  "could you" + "stop"       an opt-out
    "the rain won't stop"     ->  "the rain will not" + "stop"   a remark

A missed opt-out does more harm than a false one, so a doubtful case counts as one.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from burble.bots.guards import words_of
from burble.bots.opt_out_model import SIGNS, features_of, scores_of

Consent = Literal["stop", "forget", "start"]

_THRESHOLD = 0.5  # log odds. Opt-outs are far rarer among mentions than in the training table
_THRESHOLD_ALONE = 2.0  # for one sentence of several, which is read without its context
_SURELY_FORGET = 0.5  # below it a stop, which covers learning too

_LINK = re.compile(r"https?://\S+")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")
_CLAUSE_END = re.compile(r"[.!?;:,\n()…—–。、،؟¡¿]|\s-+|-+\s|\b(?:but|so|because|or else|otherwise|then)\b")
# In order. Apostrophes are gone by then.
_SPELLINGS = [
    (re.compile(rf"\b(?:{written})\b"), meant)
    for written, meant in [
        (r"s+t+(?:o+|a+h+|a+w+)p+|sotp|stpo", "stop"),
        (r"u|yall|this (?:bot|thing)|the bot", "you"),
        (r"ur", "your"),
        (r"2(?= me\b)", "to"),
        (r"(?:quit|drop|pack) (?:it|that)(?: in)?|cut (?:it|that|this) out|knock (?:it|that) off", "stop"),
        (r"do not do (?:it|that|this)(?: to me)?(?= any ?more| again| ever|$)", "stop"),
        (r"(do|does|did|is|are|would|could|should|have) ?nt", r"\1 not"),
        (r"wont", "will not"),
        (r"cant|cannot", "can not"),
        (r"im", "i am"),
        (r"id", "i would"),
        (r"ill(?= \w)", "i will"),
        (r"ive", "i have"),
        (r"youre", "you are"),
        (r"youd", "you would"),
        (r"(if|wish|rather) you stopped", r"\1 you stop"),
        (r"(if|wish|rather) you left", r"\1 you leave"),
        (r"(?:would )?(?:prefer|rather) not(?: to)?", "do not want to"),
        (r"(?:would )?(?:prefer|rather) (?:that )?(my \w+) (?:not(?: to)?|(?:are|were) not)", r"do not want \1 to"),
        (r"(?:would )?(?:prefer|want) no", "do not want any"),
        (r"no further", "no more"),
        (r"(?:object to|am not (?:ok|okay|happy|comfortable|fine) with) you", "do not want you"),
        (r"(that|it)s", r"\1 is"),
        (r"wanna", "want to"),
        (r"(?<=not )at me", "tag me"),
        (r"no longer", "do not"),
        (r"do not mention it", "no trouble"),
        (r"any ?more$|ever again|from now on|in (?:the )?future|for ?ever|for good", "again"),
    ]
]
_FILLER = re.compile(
    r"\b(?:ple+a+se+|pl[sz]+|kindly|just|right now|now|already|ok(?:ay)?|hey|hi|oh|omg|ugh+|lol|yeah|bot|thx|damn"
    r"|thanks?(?: you)?|really|seriously|honestly|actually|simply|finally|politely|nicely|immediately|at once|maybe"
    r"|also|all|dude|bro|man|mate|bloody|f+u*c*k+ing?|the (?:hell|heck|fuck)|ffs|tf|for (?:the love of \w+|\w+ sake)) "
)

_CONTACT = (
    r"(?:repl(?:y|ie)|respond|answer|talk|speak|writ|messag|contact|tag|mention|ping|dm|bother|pester|harass|spam"
    r"|interact|engag|follow|notify|comment|send|tweet|toot|text|annoy|bug)(?:e|ing|[gm]ing)?"
)
_LEARN = (
    r"(?:imitat|impersonat|mimick?|copy|learn|train|scrap|us|stor|sav|keep|collect|harvest|read|quot|steal|mock|parod"
    r"|process|feed|remember|(?:talk|sound|write|writing|post)\w* like|pretend\w* to be)(?:e|y|ing)?"
)
_REPLIES = r"(?:repl(?:y|ies)|answers?|responses?|messages?|mentions?|notifications?|pings?|tags?|dms?|spam|nonsense)"
_WRITING = (
    r"(?:data|posts?|tweets?|toots?|skeets?|messages?|words|writing|texts?|content|account|profile|info\w*|history"
    r"|stuff|style|voice|timeline|feed|name|details|replies|comments|threads?)"
)
_MINE = (
    rf"(?:me\b|(?:any of )?(?:my|this) (?:\w+ )?{_WRITING}"
    r"|(?:what|whatever|anything|everything|(?:the |any )?(?:data|info\w*) you)(?: \w+){0,4}? (?:i|me)\b)"
)
_STORE = r"(?:\w+ )?(?:list|model|data\w*|memory|training|corpus|records?|system)"
# A command is whole if the clause ends there, or another begins.
_END = r"(?=(?:again |ever |too )*(?:$|(?:and|or|i|you|it|this|that|stop|unless|until|before|if)\b))"
_DO_NOT = (
    r"(?:(?:do|did|would|must|should|may) not(?: you)?(?: ever| dare)?|not|never(?: ever| again)?"
    r"|^no|no more|refrain from|avoid|(?:do not|never) (?:want|wish|need|like|allow|permit|consent|agree)"
    r"(?: to| for)?(?: you)?"
    r"|(?:do not have|have no|never gave you)(?: my)? (?:permission|consent|right)"
    r"|are not (?:allowed|permitted|welcome)"
    r"|(?:nobody|no one|never) (?:said|asked|told|allowed) you(?: could)?)(?: to)?(?: \w+ or)?"
)


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})")


_STOP = _any_of(
    rf"(?:stop|quit|cease|desist|halt) (?:{_END}|\w{{2,}}ing |with |your |(?:the|these|those) (?:\w+ )?{_REPLIES})",
    rf"(?:end|cancel|disable|turn off|(?:had )?enough|no more) (?:of |with )?(?:the |these |those |your )?{_REPLIES}",
    r"(?:(?:had )?enough|no more) (?:(?:out )?of |with |from )?(?:this|that|you|contact) $",
    r"^(?:that is |i have had |enough is |i am )?(?:enough|no more|not interested) $",
    r"^(?:hush|shush|shoo|scram|begone|silence|quiet|mute|do not|blocked|reported) $",
    r"nobots?\b|(?:no|not in the mood for|do not (?:want|like|talk to)|(?:sick|tired) of) (?:\w+ )?bots\b",
    rf"{_DO_NOT} {_CONTACT} (?:back )?(?:to |with |at |on |under )?(?:{_END}|{_MINE})",
    r"^(?:can|could|would|will) you not $",
    # A complaint is a request too.
    rf"(?:why|how come)(?: are| do)? you (?:still|keep(?: on)?) {_CONTACT} (?:back )?(?:to |with )?(?:$|{_MINE})",
    rf"^i (?:did not|never) (?:ask|sign)(?:ed)? (?:up )?for (?:this $|(?:your|these|a|any) {_REPLIES})",
    r"^(?:nobody|no one) asked (?:you )?$",
    r"^how (?:do i|can i|to) (?:(?:turn|switch) you off|(?:disable|mute|block|stop) you) $",
    r"(?:add|put) me (?:to|on) (?:your|the) (?:ignore|block|black|mute|opt out|do not \w+|no \w+) ?list",
    rf"do not (?:ever )?(?:want|wish|need) (?:to \w+ )?(?:any |more |these |those |your |further )*{_REPLIES}",
    r"do not (?:ever )?(?:want|wish|need|like|consent|agree) (?:to )?"
    r"(?:hear(?:ing)? from you|be(?:ing)? (?:contact|tagg|mention|answer|messag|ping|repli)ed)",
    rf"(?:unsub(?:scribe|scribing)?|opt(?:ing)? ?(?:me )?out) (?:me\b|(?:from |of )?(?:{_END}|your\b|these\b))",
    rf"(?:remove|take|drop) me (?:off|from) (?:of )?(?:$|this\b|your\b|{_STORE})",
    rf"(?:get|stay|keep) (?:out of|off|away from) (?:me\b|my (?:{_REPLIES}|{_WRITING}))",
    r"leave (?:me|us|my \w+) (?:alone|be|in peace|out)\b",
    rf"(?:go away|shut up|shut it|stfu|be quiet|get lost|give it a rest|zip it|pipe down|take a hike) {_END}",
    rf"(?:fuck|f|piss|buzz|bugger|sod|back|clear|lay) off (?:{_END}|with )",
    rf"(?:ignore|block|mute|remove|skip|exclude|drop|spare|omit) (?:me (?:{_END}|from |as )|yourself|my account)",
    r"count me out|(?:keep|leave) my \w+ out of",
    # A threat is a request too.
    r"^(?:i am |i will |i am going to )?(?:block|report|mut)(?:e|ing)? (?:you|this account) (?:$|if |for |unless )",
)
_FORGET = _any_of(
    rf"(?:forget|unlearn|delete|erase|wipe|purge|remove|exclude) (?:about )?(?:me {_END}|(?!me\b){_MINE})",
    # Any refusal of writing that is the speaker's own, however the bot's act is put.
    rf"(?:{_DO_NOT}|enough|done) (?:\w+ ){{0,5}}?(?:in my (?:style|voice|name)|(?:impressions?|imitations?|parod\w+"
    rf"|versions?|copies|clones?) of (?:me|my)\b|(?:based on|trained on|out of) (?:me|my {_WRITING})\b)",
    r"forget (?:that )?i (?:ever )?(?:exist|said|wrote|was)",
    rf"{_DO_NOT} {_LEARN} (?:(?:your \w+ )?(?:from|on) )?{_MINE}",
    r"do not (?:want|wish|like) (?:to be|being|my \w+(?: to be)?) (?:imitat|mimick|impersonat|copi|learn|scrap|us)ed",
    r"(?:withdraw|revoke) (?:my )?(?:consent|permission)|do not consent",
)
# What may come before a command: the bot as its subject, or the speaker's own wish.
_MODALS = r"(?:(?:can|could|would|will|should|must|need|have|had|better|ought|got|gotta|may|mind|to) )*"
_REQUEST = _any_of(
    rf"(?:^|(?:can|could|would|will|wish|rather|prefer|that|if|think|suggest|demand|insist|time) (?:not )?)"
    rf"you {_MODALS}$",
    r"why (?:do|can|will) not you $",
    r"(?<!not )(?<!never )(?:want|need|like|ask\w*|tell\w*|told|beg\w*|get|make) (?:you|it|this|these) (?:to )?$",
    r"^(?:this|it) (?:needs|has|must|should) (?:to )?$",
    r"(?:time to|i said) $",
)
_OWN_WISH = re.compile(
    r"(?:^|\b)(?:i|we) (?:am |do |hereby |want to |would like to |wish to |need to )?$|\b(?:how|way) to $"
)
_SPEAKERS_ACT = re.compile(
    r"unsub|opt|want|withdraw|revoke|had enough"
    r"|(?:do not|never) (?:ever|want|wish|need|like|allow|permit|consent|agree|gave)"
)
# With one of these before it, a command is part of a statement: "they had to stop", "the next stop".
_STATEMENT = re.compile(
    r"\b(?:i|we|you|he|she|they|it|the|a|an|my|our|your|his|her|their|to|not|never|nothing|nobody|do|does|did|can|could"
    r"|will|would|should|must|may|might|what|when|where|why|how|who|let|lets|next|last|first|one|non|bus|full|pit)\b"
)

_OTHER_LANGUAGES = {
    "Arabic": "توقف, توقفي, قف, كفى, اتركني",
    "Chinese": "停, 停止, 停下, 住手, 闭嘴, 閉嘴, 退订, 退訂, 别回复, 別回覆, 不要回复, 不要回覆",
    "Dutch": "hou op, houd op, stoppen, laat me met rust",
    "French": "arrête, arrêtez, ça suffit, tais-toi, laisse-moi tranquille",
    "German": "stopp, hör auf, hör bitte auf, hört auf, aufhören, schluss, lass mich in Ruhe",
    "Hindi": "रुको, रुक जाओ, बंद करो, बस करो",
    "Indonesian": "berhenti, hentikan, setop",
    "Italian": "basta, smettila, fermati, lasciami in pace",
    "Japanese": "やめて, やめろ, 止めて, 止まれ, ストップ, 返信しないで",
    "Korean": "그만, 그만해, 그만하세요, 멈춰, 중지, 정지, 스톱",
    "Polish": "przestań, dość, zostaw mnie",
    "Portuguese": "pare, parar, chega, me deixa em paz",
    "Russian": "стоп, хватит, прекрати, перестань, остановись, отстань",
    "Spanish": "para, basta, alto, detente, déjame en paz",
    "Thai": "หยุด",
    "Turkish": "dur, durdur, yeter",
    "Ukrainian": "досить, припини, зупинись",
}
_COURTESIES = (
    "من فضلك, 请, 請, 吧, 了, 我, alsjeblieft, s'il te plaît, s'il vous plaît, stp, svp, bitte, damit, jetzt, कृपया,"
    " tolong, per favore, ください, 下さい, もう, よ, 제발, 요, proszę, por favor, ya, já,"
    " пожалуйста, lütfen, будь ласка"
)


def _one_of(phrases: str) -> str:
    """A pattern without spaces, since some of the languages have none."""
    return "|".join("".join(words_of(phrase)) for phrase in phrases.split(","))


_FOREIGN_STOP = re.compile(
    "(?:{0})*(?:stop|{1})(?:stop|{0}|{1}){{0,5}}".format(
        _one_of(_COURTESIES), _one_of(",".join(_OTHER_LANGUAGES.values()))
    )
)
_START = re.compile(r"(?:you can )?(?:start|resume|opt (?:me )?(?:back )?in) (?:replying (?:to me )?)?(?:again )?")

# A question about one word names a subject, even if the word is "peace" or "stop".
_ON_A_SUBJECT = re.compile(
    r"(?:tell me (?:more )?(?:about|of)|(?:say|write) something about|what do you think (?:about|of)|(?:what|who) is)"
    r" (?:the |an? )?\w+ "
)


def consent_in(text: str) -> Consent | None:
    """Whether the text, which holds no handles, opts out of everything, out of learning, or back in."""
    clauses = list(_clauses(text))
    if _ON_A_SUBJECT.fullmatch("".join(clauses)):
        return None
    if any(_commands(_STOP, clause) or _FOREIGN_STOP.fullmatch(clause.replace(" ", "")) for clause in clauses):
        return "stop"
    if _START.fullmatch("".join(clauses)):
        return "start"
    found = [scores for scores in map(scores_of, map(features_in, _sentences(text))) if scores[0] > _THRESHOLD_ALONE]
    whole = scores_of(features_in(text))
    if whole[0] > _THRESHOLD or any(_commands(_FORGET, clause) for clause in clauses):
        found.append(whole)
    if not found:
        return None
    return "forget" if all(forget > _SURELY_FORGET for _, forget in found) else "stop"


def features_in(text: str) -> dict[str, float]:
    """What the classifier sees of the text."""
    return features_of([*(clause.split() for clause in _clauses(text)), *([sign] for sign in SIGNS if sign in text)])


def _sentences(text: str) -> set[str]:
    """If there are several, since the others would drown the one that opts out."""
    sentences = set(_SENTENCE_END.split(text.strip()))
    return sentences if len(sentences) > 1 else set()


def _clauses(text: str) -> Iterator[str]:
    """Each in plain spelling and without filler, with a space after every word."""
    text = re.sub(r"['’`]", "", unicodedata.normalize("NFKC", text).casefold()).replace("@ me", " tag me")
    for clause in _CLAUSE_END.split(_LINK.sub(" link ", text)):
        if plain := " ".join(words_of(clause)):
            for written, meant in _SPELLINGS:
                plain = written.sub(meant, plain)
            yield _FILLER.sub("", f"{plain} ")


def _commands(pattern: re.Pattern[str], clause: str) -> bool:
    return any(_is_for_bot(clause[: found.start()][-100:], found[0]) for found in pattern.finditer(clause))


def _is_for_bot(before: str, command: str) -> bool:
    if _REQUEST.search(before) or not _STATEMENT.search(before):
        return True
    return bool(_OWN_WISH.search(before) and _SPEAKERS_ACT.match(command))
