"""The routes that answer with text."""

from burble.errors import BadOption
from burble.model import dialogue_of
from burble.options import whole_number
from burble.options.merging import for_passages
from burble.queries.suggestions import DEFAULT_ORDER
from burble.web import schemas
from burble.web.edits import suggested_edits
from burble.web.limits import CHARS_PER_WORD, WORDS_PER_PASSAGE
from burble.web.problems import Json
from burble.web.routing import Store, in_thread, router

routes = router()


@routes.post("/generate", response_model=schemas.Texts)
@in_thread
def generate(body: schemas.Generate, store: Store) -> Json:
    """New passages, or one running text."""
    options, max_n = body.given(schemas.Steering), store.limits.max_n
    count = store.limits.count(body.n, default=1)
    max_words = max_n * WORDS_PER_PASSAGE
    words = None if body.words is None else whole_number("words", body.words, 1, max_words)
    chars = None if body.chars is None else whole_number("chars", body.chars, 1, max_words * CHARS_PER_WORD)
    paragraphs = None if body.paragraphs is None else whole_number("paragraphs", body.paragraphs, 1, max_n)
    is_running = bool(words or chars or paragraphs)
    if is_running and body.n is not None:
        raise BadOption("n counts passages; `words`, `chars` and `paragraphs` make one running text. Choose one.")
    with store.using(body.model, body.author, body.text) as model:
        if is_running:
            texts = [model.text(words, chars=chars, paragraphs=paragraphs, **options)]
        else:
            texts = model.sentences(count, **options)
    return Json({"texts": texts})


@routes.post("/reply", response_model=schemas.Text)
@in_thread
def reply(body: schemas.Reply, store: Store) -> Json:
    """An answer on the subject of the message."""
    with store.using(body.model, body.author, body.text) as model:
        return Json({"text": model.reply(body.message, **body.given(schemas.Steering))})


@routes.post("/dialogue", response_model=schemas.Turns)
@in_thread
def dialogue(body: schemas.Dialogue, store: Store) -> Json:
    """The authors of a chat or script speak in turn, each in their own words."""
    count = store.limits.count(body.n, default=10)
    with store.using(body.model, None) as model:
        said, too_quiet = dialogue_of(model, count, body.authors, for_passages(None, body.given(schemas.Steering)))
    turns = [{"text": turn.text, "source": turn.source, "author": turn.author or ""} for turn in said]
    return Json({"turns": turns, "too_quiet": too_quiet})


@routes.post("/suggest", response_model=schemas.Suggestions)
@in_thread
def suggest(body: schemas.Suggest, store: Store) -> Json:
    """The likeliest next words, or ways to finish the last, each with the edit that takes it."""
    count = store.limits.count(body.n, default=3, least=1)
    order = DEFAULT_ORDER if body.order is None else body.order
    with store.using(body.model, body.author) as model:
        return Json(suggested_edits(model, body.text, body.after or "", count, order))
