import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from burble import BadSource, Document
from burble.readers.in_memory import documents_of

CELLS = ["red cats", None, "nan", "big dogs"]


@pytest.mark.parametrize(
    "held",
    [
        CELLS,
        iter(CELLS),
        ["red cats", float("nan"), "nan", np.float32("nan"), pd.NA, pd.NaT, "big dogs"],
        np.array(CELLS, object),
        pd.Series(CELLS, index=["columns", "collect", "a", "b"]),
        pd.Series(CELLS, dtype="string"),
        pd.Series(CELLS, dtype="category"),
        pd.DataFrame({"review": CELLS}),
        pl.Series(CELLS),
        pl.DataFrame({"review": CELLS}),
        pa.array(CELLS),
        pa.table({"review": CELLS}),
    ],
    ids=lambda held: type(held).__name__,
)
def test_any_column_gives_its_cells_less_the_missing_ones(held):
    assert list(documents_of(held, "a", "ann")) == [Document(text, "a", "ann") for text in CELLS if text]


def test_documents_made_from_the_rows_of_a_frame_may_lack_a_text_or_an_author():
    rows = [Document("red cats", "a", float("nan")), Document(pd.NA, "a", "ben")]
    assert list(documents_of(rows)) == [Document("red cats", "a")]


@pytest.mark.parametrize(
    ("held", "advice"),
    [
        ({"review": CELLS}, r"values\(\)"),
        (pd.DataFrame({"id": [1], "review": ["one"]}), "one column.*'id', 'review'"),
        (pl.DataFrame({"id": [1], "review": ["one"]}), "one column.*'id', 'review'"),
        (pl.LazyFrame({"review": CELLS}), r"collect\(\)"),
        ([{"text": "one"}], "only the text"),
        ([1], "only the text"),
        ([Document("one", 5)], "must be strings"),
        (b"one", "from_files"),
        (__file__, "from_files"),
    ],
    ids=lambda held: type(held).__name__,
)
def test_anything_else_is_refused_with_what_to_pass(held, advice):
    with pytest.raises(BadSource, match=advice):
        list(documents_of(held))


@pytest.mark.parametrize("text", ["notes", "gone.txt", "a" * 300 + ".txt", ["a.txt"]], ids=lambda text: text[0])
def test_words_are_not_taken_for_a_path(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    (tmp_path / "a.txt").touch()
    assert len(list(documents_of(text))) == 1


def test_posts_can_be_cleaned_as_the_cells_of_a_table_are():
    posts = ["@ben pears &amp; plums https://example.org/a", "RT @ann: ripe", "[deleted]", None]
    assert list(documents_of(posts, "a", "ann", clean=True)) == [Document("pears & plums", "a", "ann", "post")]
