"""Each route gives what the library gives, and each failure is a 4xx answer that says why."""

import base64
import inspect
import io
import json
from dataclasses import fields
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow
import pytest
from pyarrow import parquet

from burble import Document, Model, Options, ReadOptions, forms, pictures
from burble.forms.naming.entries import read_entries
from burble.web import schemas

SMALL = "red cats sat on warm mats\nbig dogs sat on cold logs"


def post(api, route, **body):
    return api.post(f"/api/{route}", json=body)


def upload(api, *paths, **reading):
    return api.post("/api/models", files=[("files", (path.name, path.read_bytes())) for path in paths], data=reading)


def test_the_options_are_the_librarys():
    assert set(schemas.Steering.model_fields) == {field.name for field in fields(Options)} - {"accept"}
    assert set(schemas.Reading.model_fields) == {field.name for field in fields(ReadOptions)} - {"parser"}


@pytest.mark.parametrize(
    "options",
    [{}, {"start": "my aunt", "contains": ["walrus"]}, {"order": 1, "temperature": 2, "avoid": "goat", "tidy": False}],
)
def test_generate(api, lighthouse, options):
    answer = post(api, "generate", n=5, seed=1, **options)
    assert answer.json() == {"texts": lighthouse.sentences(5, seed=1, **options)}


def test_generate_gives_one_fresh_passage_by_default(api):
    answers = [post(api, "generate").json()["texts"] for _ in range(5)]
    assert {len(texts) for texts in answers} == {1}
    assert len({texts[0] for texts in answers}) > 1


def test_running_text(api, lighthouse):
    assert post(api, "generate", words=40, seed=2).json() == {"texts": [lighthouse.text(40, seed=2)]}
    assert len(post(api, "generate", chars=77).json()["texts"][0]) == 77


def test_a_request_can_bring_its_text(api):
    assert post(api, "generate", text=SMALL, start="red").json() == {"texts": ["red cats sat on cold logs"]}
    assert post(api, "reply", text=SMALL, message="Is it warm?").json() == {"text": "big dogs sat on warm mats"}


def test_suggest_and_explain(api, lighthouse):
    suggestions = post(api, "suggest", text="my aunt", n=2).json()["suggestions"]
    assert [(it["text"], it["probability"]) for it in suggestions] == lighthouse.suggest("my aunt", 2)
    text = lighthouse.sentence(seed=3)
    expected = [run._replace(source="lighthouse.txt")._asdict() for run in lighthouse.explain(text)]
    assert post(api, "explain", text=text).json() == {"runs": expected}


def test_paragraphs_a_subject_a_mash_up_and_a_dialogue(api, lighthouse, chat):
    options = {"paragraphs": 2, "about": "goats", "grammar": True, "seed": 1}
    assert post(api, "generate", **options).json() == {"texts": [lighthouse.text(**options)]}
    key, model = upload(api, chat).json()["id"], Model.from_files(chat)
    assert post(api, "generate", model=key, mix=True, n=3, seed=1).json()["texts"] == model.sentences(
        3, mix=True, seed=1
    )
    options = {"authors": ["bo o'neil", "ann"], "seed": 1}
    turns = post(api, "dialogue", model=key, n=4, **options).json()["turns"]
    assert [(it["author"], it["text"]) for it in turns] == [(it.author, it.text) for it in model.dialogue(4, **options)]


@pytest.mark.filterwarnings("error:There is too little text")  # it would put a visitor's names on the terminal
def test_a_dialogue_names_who_is_too_quiet_and_not_who_merely_had_no_turn(api, chat):
    with chat.open("a") as file:
        file.write("04/03/2024, 11:00 - Cy: ok\n")
    key = upload(api, chat).json()["id"]
    for n in (0, 1, 6):
        assert post(api, "dialogue", model=key, n=n).json()["too_quiet"] == ["Cy"]
    assert post(api, "dialogue", model=key, authors=["Ann", "Bo O'Neil"]).json()["too_quiet"] == []
    assert "too little text by 'Cy'" in post(api, "dialogue", model=key, authors=["Ann", "Cy"]).json()["detail"]


def test_score_and_whose(api, lighthouse, chat):
    assert post(api, "score", text="the zebra", order=2).json() == lighthouse.score("the zebra", order=2)._asdict()
    writers = post(api, "whose", model=upload(api, chat).json()["id"], text="wet frogs").json()["writers"]
    assert [(it["name"], it["probability"]) for it in writers] == Model.from_files(chat).whose("wet frogs")
    assert writers[0]["name"] == "Bo O'Neil"
    assert "two or more" in post(api, "whose", text="the goat").json()["detail"]


def test_counts_come_a_page_at_a_time(api):
    pages = [post(api, "counts", text="tea for two tea for me", n=2, offset=offset).json() for offset in (0, 2)]
    assert [(len(page["counts"]), page["more"]) for page in pages] == [(2, True), (1, False)]
    table = {tuple(row["context"]): row["followers"] for page in pages for row in page["counts"]}
    assert table == {("tea",): {"for": 2}, ("for",): {"two": 1, "me": 1}, ("two",): {"tea": 1}}


@pytest.mark.parametrize(("form", "body"), [(forms.poem, schemas.Verse), (forms.tune, schemas.Melody)])
def test_the_options_of_a_form_are_the_librarys(form, body):
    assert set(body.model_fields) == set(list(inspect.signature(form).parameters)[1:])


def test_a_poem_takes_grammar(api, lighthouse):
    poems = [post(api, "poem", form="haiku", grammar=grammar, seed=1).json()["text"] for grammar in (True, False)]
    assert poems == [forms.poem(lighthouse, "haiku", grammar=grammar, seed=1) for grammar in (True, False)]
    assert poems[0] != poems[1]


def test_names_poem_and_tune(api, lighthouse, examples):
    states = (examples / "states.txt").read_text(encoding="utf-8")
    assert post(api, "names", text=states, n=7, seed=1).json() == {"texts": forms.names(states.splitlines(), 7, seed=1)}
    assert post(api, "names", seed=1).json() == {"texts": forms.names(lighthouse, seed=1)}
    assert post(api, "poem", form="haiku", seed=1).json() == {"text": forms.poem(lighthouse, "haiku", seed=1)}
    tune = forms.tune(examples / "tunes.mid", bars=4, seed=1)
    answer = api.post("/api/tune", data={"bars": 4, "seed": 1}).json()
    assert (base64.b64decode(answer["midi"]), len(answer["notes"])) == (tune.midi, len(tune.notes))
    files = {"files": (examples / "tunes.mid").read_bytes()}
    assert api.post("/api/tune", files=files, data={"bars": 4, "seed": 1, "format": "midi"}).content == tune.midi


@pytest.mark.parametrize(
    ("kind", "words"), [("flowchart", ["goat"]), ("cloud", ["goat"]), ("heatmap", []), ("convergence", ["goat"])]
)
def test_pictures(api, lighthouse, kind, words):
    answer = post(api, f"pictures/{kind}", word=words[0] if words else None)
    assert (answer.headers["content-type"], answer.text) == (
        "image/svg+xml",
        getattr(pictures, kind)(lighthouse, *words).svg,
    )


def test_other_formats_of_picture(api):
    assert post(api, "pictures/flowchart", text=SMALL, format="png").content.startswith(b"\x89PNG")
    assert "digraph" in post(api, "pictures/flowchart", text=SMALL, format="dot").text


@pytest.mark.parametrize(
    ("route", "body", "status", "option", "words"),
    [
        ("generate", {"contains": "walrs"}, 422, "contains", "Did you mean 'walrus'"),
        ("generate", {"text": "too small"}, 422, "max_copy", "too small"),
        ("generate", {"text": ""}, 422, None, "not learned any text"),
        ("generate", {"order": 13}, 400, "order", "from 1 to 12"),
        ("generate", {"n": 1001}, 400, "n", "from 0 to 1,000"),
        ("generate", {"words": 100_001}, 400, "words", "from 1 to 100,000"),
        ("generate", {"paragraphs": 1001}, 400, "paragraphs", "from 1 to 1,000"),
        ("generate", {"n": 2, "paragraphs": 2}, 400, "n", "Choose one"),
        ("dialogue", {}, 422, "authors", "two authors"),
        ("generate", {"n": "5"}, 400, "n", "must be a whole number"),
        ("generate", {"n": 2, "words": 9}, 400, "n", "Choose one"),
        ("generate", {"contains": [1]}, 400, "contains", "string"),
        ("generate", {"n": 2.5}, 400, "n", "must be a whole number"),
        ("generate", {"avoid": ["a"] * 101}, 400, "avoid", "avoid can have at most 100 items, not 101."),
        ("reply", {"message": "a" * 10_001}, 400, "message", "message can have at most 10,000 characters, not 10,001."),
        ("pictures/cloud", {"word": "zebra"}, 400, None, "The text does not have"),
        ("tune", {"bars": 2}, 400, None, "must be a form"),
        ("models", {"text": SMALL}, 400, None, "must be a form"),
        ("generate", {"max_word": 3}, 400, None, "Did you mean 'max_words'"),
        ("generate", {"text": SMALL, "model": "default"}, 400, "text", "place of a model"),
        ("generate", {"author": "Ann"}, 400, "author", "wrote nothing"),
        ("generate", {"model": "unknown"}, 404, None, "no model with that id"),
        ("reply", {}, 400, "message", "is required"),
        ("names", {"n": 1001}, 400, "n", "from 0 to 1,000"),
        ("suggest", {"text": "a", "n": 1001}, 400, "n", "from 1 to 1,000"),
        ("poem", {"form": "ode"}, 400, "form", "sonnet"),
        ("pictures/cloud", {}, 400, "word", "required"),
        ("pictures/heatmap", {"word": "goat"}, 400, "word", "does not apply"),
        ("pictures/pie", {}, 400, None, "flowchart"),
        ("nothing", {}, 404, None, "openapi.json"),
    ],
)
def test_refusals_say_why(api, route, body, status, option, words):
    answer = post(api, route, **body)
    assert (answer.status_code, answer.json()["option"]) == (status, option)
    assert words in answer.json()["detail"]


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"[]", b"\xff\xfe{", b"[" * 100_000, b'{"temperature": NaN}', b'{"seed": 1' + b"0" * 5000 + b"}"],
    ids=lambda content: repr(content[:20]),
)
def test_malformed_bodies(api, content):
    answer = api.post("/api/generate", content=content, headers={"content-type": "application/json"})
    assert answer.status_code == 400
    assert answer.json()["detail"]


def test_json_that_is_not_labelled_as_such_is_told_so(api):
    answer = api.post("/api/generate", content="{}", headers={"content-type": "application/x-www-form-urlencoded"})
    assert "Content-Type: application/json" in answer.json()["detail"]


EXTREMES = [10**400, 2**63, 2**31, -1, 0, 1e308, 1e-320, "\ud800", "a \udc00 b", "\0", " ", "…", ["\ud800"]]
BODIES = {
    "generate": (schemas.Generate, {}),
    "reply": (schemas.Reply, {"message": "goat"}),
    "suggest": (schemas.Suggest, {"text": "goat"}),
    "explain": (schemas.Explain, {"text": "goat"}),
    "dialogue": (schemas.Dialogue, {}),
    "score": (schemas.Scoring, {"text": "goat"}),
    "counts": (schemas.Counting, {"n": 2}),
    "segments": (schemas.Segments, {"texts": ["the goat"]}),
    "followers": (schemas.Followers, {"word": "goat"}),
    "names": (schemas.Names, {}),
    "poem": (schemas.Poem, {"form": "haiku"}),
    "pictures/cloud": (schemas.Drawing, {"word": "goat"}),
    "pictures/flowchart": (schemas.Drawing, {"word": "goat"}),
}


@pytest.mark.parametrize("route", BODIES)
def test_no_extreme_value_gives_a_500(serve, route):
    api, (schema, body) = serve(max_seconds=0.5), BODIES[route]
    for name in [*schema.model_fields, "\ud800"]:
        for value in EXTREMES:
            content = json.dumps(body | {name: value})
            answer = api.post(f"/api/{route}", content=content, headers={"content-type": "application/json"})
            assert answer.status_code < 500, content[:200]


@pytest.mark.parametrize("route", BODIES)
def test_null_is_the_same_as_leaving_an_option_out(api, chat, route):
    schema, body = BODIES[route]
    body = body | ({"seed": 1} if "seed" in schema.model_fields else {})
    if route == "dialogue":
        body["model"] = upload(api, chat).json()["id"]
    answer = post(api, route, **dict.fromkeys(schema.model_fields) | body)
    assert (answer.status_code, answer.content) == (200, post(api, route, **body).content)


def test_a_whole_number_may_have_a_decimal_point(api, lighthouse):
    assert post(api, "generate", n=2.0, seed=1e3).json() == {"texts": lighthouse.sentences(2, seed=1000)}


def test_no_request_can_name_a_parser(api, chat):
    """It would be imported, or loaded from a path."""
    assert upload(api, chat, parser="os").json()["detail"].startswith("There is no option 'parser'")


def test_a_name_in_place_of_a_file_is_told_so(api):
    assert "the files themselves" in api.post("/api/models", data={"files": "a.txt"}).json()["detail"]


def test_a_bad_tune_is_called_by_its_own_name(api, examples):
    good, bad = ("files", ("good.mid", (examples / "tunes.mid").read_bytes())), ("files", ("bad.mid", b"MThd"))
    for files in ([bad], [good, bad]):
        assert api.post("/api/tune", files=files).json()["detail"].startswith("bad.mid is")


def test_an_upload_is_used_by_author_downloaded_and_deleted(api, chat, tmp_path):
    model = upload(api, chat).json()
    assert model["sources"] == [chat.name]
    assert model["authors"] == [
        {"name": "Ann", "passages": 3, "tokens": 6 + 8 + 6},
        {"name": "Bo O'Neil", "passages": 3, "tokens": 6 + 6 + 6},
    ]
    assert api.get(f"/api/models/{model['id']}").json() == model
    texts = post(api, "generate", model=model["id"], author="ann", n=9, seed=1).json()["texts"]
    assert texts == Model.from_files(chat, author="Ann").sentences(9, seed=1)

    (saved := tmp_path / "ann.burble").write_bytes(api.get(f"/api/models/{model['id']}/file?author=Ann").content)
    summary = Model.load(saved).info()
    assert (summary.authors, summary.sources) == ({"Ann": 3}, {chat.name: 3})
    assert upload(api, saved).json()["passages"] == 3

    assert api.delete(f"/api/models/{model['id']}").status_code == 204
    assert post(api, "generate", model=model["id"]).status_code == 404
    assert api.delete("/api/models/default").status_code == 404


def test_an_upload_takes_several_files_and_reading_options(api, examples):
    paths = [examples / "states.txt", examples / "verse.txt"]
    model, expected = upload(api, *paths, unit="char", fold="true").json(), {"unit": "char", "fold": True}
    assert (model["reading"], model["tokens"]) == (expected, Model.from_files(*paths, **expected).info().tokens)


@pytest.mark.parametrize(
    "path", ["corpora/documents/alice.epub", "exports/slack/export.zip", "exports/subtitles/utf16.srt"]
)
def test_uploads_are_read_as_files_are(api, shared_data, path):
    key = upload(api, shared_data / path).json()["id"]
    texts = post(api, "generate", model=key, n=3, seed=1, max_copy=1).json()["texts"]
    assert texts == Model.from_files(shared_data / path).sentences(3, seed=1, max_copy=1)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [("a.txt", b"", "a.txt is empty"), ("c.burble", b"?", "c.burble: it is")],
)
def test_a_bad_upload_is_called_by_its_own_name(api, name, content, words):
    answer = api.post("/api/models", files={"files": (name, content)})
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith(words)


def test_an_upload_can_report_its_progress(api, chat):
    def events(content):
        answer = api.post("/api/models", files={"files": content}, headers={"accept": "application/x-ndjson, */*"})
        return list(map(json.loads, answer.text.splitlines()))

    *progress, model = events(chat.read_bytes())
    assert (progress[0]["stage"], progress[-1]["stage"], model["passages"]) == ("Reading", "Indexing", 6)
    assert events(b"")[-1]["error"] == "BadSource"


@pytest.mark.parametrize(
    ("method", "path", "given", "words"),
    [
        ("POST", "generate?n=5", {"json": {}}, "takes no 'n'. Options go in the body."),
        ("POST", "tune?bars=2", {}, "takes no 'bars'"),
        ("GET", "models/default?author=Ann", {}, "takes no 'author'"),
        ("GET", "models/default/file?author=a&author=b", {}, "author is given 2 times"),
        ("POST", "tune", {"data": {"bars": [2, 4]}}, "bars is given 2 times"),
        ("POST", "models", {"data": {"unit": ["char", "word"]}, "files": {"files": b"a b"}}, "unit is given 2 times"),
        (
            "POST",
            "generate",
            {"content": '{"avoid": "goat", "avoid": "fog"}', "headers": {"content-type": "application/json"}},
            "avoid is given 2 times",
        ),
    ],
)
def test_no_option_is_dropped_in_silence(api, method, path, given, words):
    answer = api.request(method, f"/api/{path}", **given)
    assert answer.status_code == 400
    assert words in answer.json()["detail"]


def test_a_default_count_keeps_to_a_low_limit(serve):
    api = serve(max_n=2)
    assert len(post(api, "names").json()["texts"]) == len(post(api, "suggest", text="the ").json()["suggestions"]) == 2


def test_spellings_of_one_author_are_listed_as_they_are_read(serve):
    said = [("a b", "Sam"), ("c d", "Sam"), ("e f g", "sam"), ("h", "@sam"), ("i j", "Jo")]
    api = serve(Model.from_text(Document(text, "", author) for text, author in said))
    assert api.get("/api/models/default").json()["authors"] == [
        {"name": "Sam", "passages": 4, "tokens": 8},
        {"name": "Jo", "passages": 1, "tokens": 2},
    ]
    texts = post(api, "generate", author="@SAM", n=4, max_copy=1, unique=True).json()["texts"]
    assert sorted(texts) == ["a b", "c d", "e f g", "h"]


def test_the_fingerprint_names_the_servers_model_while_its_text_is_the_same(serve):
    first, same, other = (serve(Model.from_text(text)) for text in (SMALL, SMALL, SMALL.replace("red", "tan")))
    key = first.get("/api/about").json()["fingerprint"]
    assert [post(api, "generate", model=key).status_code for api in (first, same, other)] == [200, 200, 404]


def test_followers_have_the_numbers_of_the_cloud(serve):
    api = serve(Model.from_text(["the oven is hot", "an oven is cold", "my Oven, then", "in the oven."]))
    assert post(api, "followers", word="oven").json() == {
        "followers": [{"text": "is", "probability": 2 / 4}, {"text": "then", "probability": 1 / 4}],
        "ends": 1 / 4,
    }
    assert "“is” comes next 50%" in post(api, "pictures/cloud", word="oven").text
    assert post(api, "followers", word="an oven is").json()["followers"] == [{"text": "cold", "probability": 1}]
    assert post(api, "followers", word="hot").json() == {"followers": [], "ends": 1}


def test_segments_give_each_word_its_run(serve):
    api = serve(Model.from_text(SMALL))
    [found] = post(api, "segments", texts=["red cats sat on cold logs"]).json()["texts"]
    assert [run["text"] for run in found["runs"]] == ["red cats sat on", "sat on cold logs"]
    words = [segment for segment in found["segments"] if segment["word"]]
    assert [part["run"] for word in words for part in word["parts"]] == [0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [("“Red,\n\n cats!” ", ["Red", "cats"]), ("コーヒー々 ok", [*"コーヒー々", "ok"]), ("ກິນ", ["ກິ", "ນ"]), ("", [])],
)
def test_segments_cut_words_as_the_library_does_and_lose_nothing(api, text, words):
    segments = post(api, "segments", texts=[text]).json()["texts"][0]["segments"]
    assert [segment["word"] for segment in segments if segment["word"]] == words
    assert "".join(part["text"] for segment in segments for part in segment["parts"]) == text


def zipped(files):
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return {"files": ("tunes.zip", packed.getvalue())}


def test_a_zip_of_tunes_is_read_as_a_folder(api, examples):
    midi = (examples / "tunes.mid").read_bytes()
    files = zipped({"reels/a.MID": midi, "readme.txt": "hello", "__MACOSX/reels/._a.MID": "?"})
    answer = api.post("/api/tune", files=files, data={"bars": 4, "seed": 1, "format": "midi"})
    assert answer.content == forms.tune(midi, bars=4, seed=1).midi
    for content, words in [
        ({"a.txt": "hello"}, "tunes.zip holds no MIDI files"),
        ({"a.mid": midi, "b.mid": "hello"}, "b.mid is not a MIDI file"),
        ({"a.mid": bytes(21 * 2**20)}, "at most 20 MB"),
    ]:
        assert words in api.post("/api/tune", files=zipped(content)).json()["detail"]


def test_the_names_in_a_file_are_read_as_the_command_reads_them(api):
    table = "name,motto\nZoë,we never give up on a friend\nBjörn,the sea is wide and deep\n".encode("utf-16")
    assert api.post("/api/names/list", files={"files": ("a.csv", table)}).json()["texts"] == ["Zoë", "Björn"]
    assert "a.txt is empty" in api.post("/api/names/list", files={"files": ("a.txt", b"")}).json()["detail"]


def test_the_names_from_a_file_are_those_of_the_library(api, tmp_path):
    (path := tmp_path / "a.txt").write_text("Name - like\nRiver - karina\nmarina - Darin\nkarin - a pear\ndario - x\n")
    found = api.post("/api/names/list", files={"files": (path.name, path.read_bytes())}).json()
    assert found["texts"] == ["River", "marina", "karin", "dario"]
    names = post(api, "names", entries=found["texts"], known=found["known"], n=99, seed=1).json()["texts"]
    assert names == forms.names(read_entries([str(path)], ReadOptions())[0], 99, seed=1)
    assert {"karina", "darin", "mario"} & set(names) == {"mario"}
    for body in ({"known": ["a"]}, {"entries": ["a"], "text": "b"}, {"entries": []}):
        assert post(api, "names", **body).status_code == 400


PROSE = "The goat ate an anchor. “The fog,” said Elizabeth."


@pytest.mark.parametrize(
    ("source", "typed", "word", "result"),
    [
        (PROSE, "ate an|", "anchor", "ate an anchor "),
        (PROSE, "ate an anc|", "anchor", "ate an anchor "),
        (PROSE, "ate an anc|ient, too", "anchor", "ate an anchor, too"),
        ("So said Mr. Vale.", "said Mr|", "Mr.", "said Mr. "),
        ("So said Mr. Vale.", "said M|r. Vale", "Mr.", "said Mr. Vale"),
        ("We like C# best.", "like C|# too", "C#", "like C# too"),
        ("Join the U.S. army.", "the U.|", "U.S.", "the U.S. "),
        (PROSE, "The goat |an anchor", "ate", "The goat ate an anchor"),
        (PROSE, "said (Anc|", "anchor", "said (Anchor "),
        ("we like #tags and C# here", "like “#ta|", "#tags", "like “#tags "),
        ("we don't go", "we don’|", "don't", "we don't "),
        (PROSE, "an anchor |", ".", "an anchor. "),
        (PROSE, "an anchor|", ".", "an anchor. "),
        ("コーヒーを飲む。", "を飲む|", "。", "を飲む。"),
        (PROSE, "said eliz|", "Elizabeth", "said Elizabeth "),
        (PROSE, "It is so. “|", "the", "It is so. “The "),
        (PROSE, 'It is so. "|', "the", 'It is so. "The '),
        (PROSE, 'said "the fog"|', "said", 'said "the fog" said '),
        ("the goat ate\nthe fog came", "|", "the", "the "),
        ("Il dit « bonjour » encore.", "Il dit «|", "bonjour", "Il dit « bonjour "),
        ("コーヒーを飲む。", "コーヒ|", "ー", "コーヒー"),
        ("人々が来た。", "人々|", "が", "人々が"),
        ("ກິນເຂົ້າ", "ກິ|", "ນ", "ກິນ"),
    ],
)
def test_a_suggestion_comes_with_the_edit_that_takes_it(serve, source, typed, word, result):
    text, after = typed.split("|")
    found = post(serve(Model.from_text(source)), "suggest", text=text, after=after, n=9).json()["suggestions"]
    taken = next(each for each in found if each["text"].lower() == word.lower())
    assert text.endswith(taken["removes"])
    assert taken["completes"] == bool(taken["removes"].strip())
    assert text.removesuffix(taken["removes"]) + taken["inserts"] + after.removeprefix(taken["removes_after"]) == result


def test_a_mark_closes_a_word_unless_the_source_spaces_it(serve):
    marks = post(serve(Model.from_text("Il vient ? Oui, il vient.")), "suggest", text="").json()["closing_marks"]
    assert ("." in marks, "," in marks, "?" in marks) == (True, True, False)


@pytest.mark.parametrize(
    ("reading", "passages"),
    [
        ({"author": "ann"}, 3),
        ({"author": ["ann", "bo o'neil"]}, 6),
        ({"without_author": "ann"}, 3),
        ({"exclude": ["^red", "frogs|goats"]}, 3),
    ],
)
def test_an_upload_keeps_or_leaves_out_people_and_lines(api, chat, reading, passages):
    model = upload(api, chat, **reading).json()
    assert (model["passages"], model["reading"]) == (passages, reading)


def test_a_slow_pattern_is_stopped_and_holds_up_nothing(serve):
    api = serve(max_learning_seconds=2)
    answer = api.post("/api/models", files={"files": ("a.txt", b"a" * 60 + b"!")}, data={"exclude": "^(a|aa)+$"})
    assert answer.json()["error"] in ("BadOption", "OutOfTime")
    assert post(api, "generate").status_code == 200


def test_parquet_is_read_within_a_low_limit_on_memory(serve, tmp_path):
    parquet.write_table(pyarrow.table({"text": SMALL.splitlines()}), path := tmp_path / "posts.parquet")
    assert upload(serve(max_memory=20), path).json().get("passages") == 2
