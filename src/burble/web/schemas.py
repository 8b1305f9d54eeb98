"""The bodies of requests and answers. Only types are checked here: the library checks the values."""

from typing import Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, field_validator
from typing_extensions import TypedDict

from burble.options import MAX_ORDER, Split, Unit
from burble.queries import scores
from burble.queries.suggestions import DEFAULT_ORDER

MAX_PHRASES = 100

Phrases = Annotated[list[str], Field(max_length=MAX_PHRASES)] | str
Repeatable = Annotated[list[str] | None, Field(max_length=MAX_PHRASES)]  # a field of a form


def _about(text: str, default: Any = None) -> Any:
    return Field(default, description=text)


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @field_validator("*", mode="before")
    @classmethod
    def _whole(cls, value: Any) -> Any:
        """To JSON Schema 5.0 is an integer, and some languages write it so."""
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value

    def given(self, part: type[BaseModel]) -> dict[str, Any]:
        """The fields of one of its parts that are not null."""
        return {name: value for name in part.model_fields if (value := getattr(self, name)) is not None}


class OfModel(_Body):
    model: str | None = _about("The id of an uploaded model. By default, the model that the server was started with.")


class Chosen(OfModel):
    author: str | None = _about("Use only this person's writing.")


class Source(Chosen):
    text: str | None = _about("A text to learn for this request alone, in place of a model.")


class Shape(_Body):
    seed: int | None = _about("The same model, options and seed give the same output.")
    order: int | None = _about(f"Tokens of context, 1 to {MAX_ORDER}. By default automatic.")
    temperature: float | None = _about("Below 1 favours common continuations, above 1 rare ones.")
    start: str | None = _about("What the output begins with.")
    end: str | None = _about("What the output ends with.")
    contains: Phrases | None = _about("What the output must hold.")
    avoid: Phrases | None = _about("What the output must not hold.")
    min_chars: int | None = _about("At least this many characters.")
    max_chars: int | None = _about("At most this many characters.")


class Steering(Shape):
    about: str | None = _about("Words that set the subject, without having to appear as typed.")
    mix: bool | None = _about("Each output draws on two sources; with one source, on two authors.")
    grammar: bool | None = _about("Keep sentences sound. On unless `order` is set or `max_copy` is 1.")
    min_words: int | None = _about("At least this many words in a passage.")
    max_words: int | None = _about("At most this many words in a passage.")
    max_copy: float | None = _about("The longest copied run, as a share of the output. 1 allows copies.")
    max_copy_words: int | None = _about("The longest copied run, in tokens.")
    not_copying: Phrases | None = _about("Further texts that the copy limit covers.")
    tidy: bool | None = _about("Only outputs whose quotes and brackets balance. On unless copies are allowed.")
    unique: bool | None = _about("No passage twice.")
    no_reuse: bool | None = _about("Running text that uses each transition up. It needs `words` or `chars`.")
    start_anywhere: bool | None = _about("Begin in the middle of a passage.")


class Generate(Steering, Source):
    model_config = ConfigDict(json_schema_extra={"examples": [{"n": 5, "seed": 1}]})

    n: int | None = _about("How many passages. By default 1.")
    words: int | None = _about("In place of `n`: one running text of exactly this many words.")
    chars: int | None = _about("In place of `n`: one running text of exactly this many characters.")
    paragraphs: int | None = _about("In place of `n`: one running text of this many paragraphs.")


class Dialogue(Steering, OfModel):
    n: int | None = _about("How many turns. By default 10.")
    authors: Phrases | None = _about("Who speaks. By default the most talkative, less any who have said too little.")


class Reply(Steering, Source):
    message: str = Field(description="What to answer.", max_length=10_000)


class Suggest(Chosen):
    text: str = Field(description="What has been typed so far.")
    after: str | None = _about("What stands after the caret, if that is not at the end.")
    n: int | None = _about("At most this many words. By default 3.")
    order: int | None = _about(f"At most this many words of context. By default {DEFAULT_ORDER}.")


class Explain(Chosen):
    text: str = Field(description="The text to trace back to the source.", max_length=200_000)


class Scoring(Chosen):
    text: str = Field(description="The text to score.", max_length=200_000)
    order: int | None = _about(f"Tokens of context, 1 to {MAX_ORDER}. By default {scores.DEFAULT_ORDER}.")


class Whose(OfModel):
    text: str = Field(description="The text whose writer is to be guessed.", max_length=200_000)


class Counting(Source):
    order: int | None = _about(f"Tokens of context, 0 to {MAX_ORDER}. By default 1.")
    n: int | None = _about("At most this many contexts. By default, as many as the server allows.")
    offset: int | None = _about("Skip this many contexts first.")


class Segments(Chosen):
    texts: list[Annotated[str, Field(max_length=200_000)]] = Field(description="Outputs to show.", max_length=1_000)


class Followers(Chosen):
    word: str = Field(description="A word or phrase, in any letter case.", max_length=2_000)
    n: int | None = _about("At most this many words. By default 10.")


class Names(Shape, Source):
    n: int | None = _about("How many names. By default 10. Fewer come back if there are no more.")
    entries: list[str] | None = _about("In place of `text`: a list that is learned just as it is written.")
    known: list[str] | None = _about("With `entries`: words that are not learned, and are no new names either.")


class Verse(_Body):
    form: str | None = _about("sonnet (the default), haiku, limerick or couplets.")
    rhyme: str | None = _about("A rhyme scheme, such as ABAB.")
    syllables: int | list[int] | str | None = _about("The syllables of every line, or of each.")
    metre: str | list[str] | None = _about("Such as iambic pentameter, for every line or for each.")
    acrostic: str | None = _about("What the first letters of the lines spell.")
    grammar: bool | None = _about("Keep sentences sound. By default, as far as the source allows.")
    seed: int | None = _about("The same model, options and seed give the same poem.")


class Poem(Verse, Source):
    pass


class Layout(_Body):
    order: int | None = _about("Tokens of context. By default 1. Not for a cloud.")
    limit: int | None = _about("The most boxes, words, rows or lines to draw.")
    steps: int | None = _about("How far to follow convergence. By default until it settles.")


class Drawing(Layout, Source):
    word: str | None = _about("The word to draw. A cloud needs one; convergence starts from it.")
    format: Literal["svg", "png", "dot"] | None = _about("By default `svg`. Only a flowchart has a `dot` form.")


class Reading(_Body):
    model_config = ConfigDict(strict=False)  # a form has only strings

    unit: Unit | None = _about("Step over words (the default) or characters.")
    split: Split | None = _about("What one passage is.")
    fold: bool | None = _about("Ignore letter case and punctuation.")
    format: str | None = _about("The files' format. By default it is worked out.")
    encoding: str | None = _about("The files' encoding. By default it is worked out.")
    author: Repeatable = _about("Keep only this person's writing. Can be repeated.")
    without_author: Repeatable = _about("Leave out this person's writing. Can be repeated.")
    column: Repeatable = _about("A column of a table that holds the text. Can be repeated.")
    exclude: Repeatable = _about(
        "Leave out the documents or lines that match this regular expression. Can be repeated."
    )
    dedupe: bool | None = _about("Learn a repeated passage once.")
    sample: int | None = _about("Learn about this many words, drawn evenly from the whole.")
    include_private: bool | None = _about("Also learn direct and followers-only posts.")
    keep_links: bool | None = _about("Keep links, e-mail addresses and phone numbers.")

    def options(self) -> dict[str, Any]:
        """An empty field is one left out, as FastAPI has it for all but lists."""
        return {name: value for name, value in self.given(Reading).items() if value != [""]}


class Upload(Reading):
    files: list[UploadFile] = Field(description="Any files that burble reads, or saved models.")


class NameList(_Body):
    model_config = ConfigDict(strict=False)

    files: list[UploadFile] = Field(description="Lists, tables or prose, in any format that burble reads.")


class Melody(_Body):
    model_config = ConfigDict(strict=False)

    bars: int | None = _about("How many bars. By default 16.")
    track: str | None = _about("The name or number of the voice to learn. By default the melody.")
    order: int | None = _about("Notes of context.")
    temperature: float | None = _about("Below 1 favours common notes, above 1 rare ones.")
    max_copy: float | None = _about("The longest copied run, as a share of the tune.")
    max_copy_notes: int | None = _about("The longest copied run, in notes.")
    seed: int | None = _about("The same files, options and seed give the same tune.")


class Tune(Melody):
    files: list[UploadFile] = _about("MIDI files, or zips of them. By default the sample tunes.", [])
    format: Literal["json", "midi"] = _about("With `midi`, the answer is the file itself.", "json")


FIELD_NAMES = {
    name for body in (Generate, Reply, Dialogue, Counting, Poem, Drawing, Upload, Tune) for name in body.model_fields
}
FORM_LISTS = {"files", "author", "without_author", "column", "exclude"}  # the fields that a form may repeat


class Texts(TypedDict):
    texts: list[str]


class Entries(TypedDict):
    """`texts` are the `entries` for `/names`, and `known` the notes, labels and other words that stood around them."""

    texts: list[str]
    known: list[str]


class Text(TypedDict):
    text: str


class Turn(TypedDict):
    text: str
    source: str
    author: str


class Turns(TypedDict):
    """`too_quiet` has those of the busiest authors who were left out, since they have said too little for a turn."""

    turns: list[Turn]
    too_quiet: list[str]


class Suggestion(TypedDict):
    """`completes` says that it finishes the last word, instead of following it.

    To take it, put `inserts` in the place of `removes`, which ends the text, and `removes_after`, which begins `after`.
    """

    text: str
    probability: float
    completes: bool
    removes: str
    removes_after: str
    inserts: str


class Suggestions(TypedDict):
    """The source puts no space before `closing_marks`, so one of them should replace a space that was inserted."""

    suggestions: list[Suggestion]
    closing_marks: str


class Run(TypedDict):
    """Tokens that stand together in the text, from number `start` up to `end`, and in one learned passage."""

    text: str
    start: int
    end: int
    source: str
    author: str | None
    passage: str


class Runs(TypedDict):
    runs: list[Run]


class Score(TypedDict):
    """The logarithm is natural. A lower perplexity is more like the source. `unknown` counts tokens never seen."""

    log_probability: float
    perplexity: float
    tokens: int
    unknown: int


class Writer(TypedDict):
    name: str
    probability: float


class Writers(TypedDict):
    writers: list[Writer]


class CountedContext(TypedDict):
    context: list[str]
    followers: dict[str, float]


class Counts(TypedDict):
    """If there are `more`, ask again with a higher `offset`."""

    counts: list[CountedContext]
    more: bool


class Part(TypedDict):
    """`run` is a place in the list of runs."""

    text: str
    run: int | None


class Segment(TypedDict):
    """A word, which `word` gives without its punctuation, or the gap between two."""

    word: str | None
    parts: list[Part]


class SegmentedText(TypedDict):
    """The parts of the segments, joined, are the text."""

    text: str
    runs: list[Run]
    segments: list[Segment]


class SegmentedTexts(TypedDict):
    texts: list[SegmentedText]


class Follower(TypedDict):
    text: str
    probability: float


class FollowerList(TypedDict):
    """`ends` is the probability that the passage ends instead."""

    followers: list[Follower]
    ends: float


class Note(TypedDict):
    """Pitch 60 is middle C. Times are in quarter notes."""

    pitch: int
    start: float
    duration: float


class Composition(TypedDict):
    """`tempo` is in quarter notes to a minute, and `midi` is the file in Base64."""

    key: str
    metre: list[int]
    bars: int
    tempo: float
    notes: list[Note]
    midi: str


class Author(TypedDict):
    name: str
    passages: int
    tokens: int


class Description(TypedDict):
    """A model. Whoever has its `id` can use, download and delete it.

    A chain that markovify saved without its text has `has_text` false, and a lower `max_order`.
    `left_out` counts, by reason, what an upload held that was not learned.
    """

    id: str
    sources: list[str]
    reading: dict[str, Any]
    unit: str
    passages: int
    tokens: int
    has_text: bool
    max_order: int
    authors: list[Author]
    warnings: list[str]
    left_out: dict[str, int]


class About(TypedDict):
    """`fingerprint` is an id of the server's own model that is lost if the server restarts on another text.

    `command` is what starts burble in a shell.
    """

    version: str
    is_sample: bool
    fingerprint: str
    may_download: bool
    command: list[str]
    limits: dict[str, float]


class Problem(TypedDict):
    """`detail` is for people, `option` names the field to blame, and `impossible` says that no text exists."""

    error: str
    detail: str
    option: str | None
    impossible: bool
