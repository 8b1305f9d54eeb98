import json
from pathlib import Path

from reference import TINY

from burble import Model


def test_suggest_marks_completions(burble):
    assert json.loads(*burble("suggest tiny.txt --json", "sat on wa")[1]) == {
        "text": "warm",
        "probability": 1,
        "completes": True,
    }


def test_score(burble):
    score = Model.from_text(TINY).score("red owls", order=1)
    assert json.loads(*burble("score tiny.txt --order 1 --json", "red owls")[1]) == {
        "text": "red owls",
        **score._asdict(),
    }
    first, second = burble("score tiny.txt - --order 1", stdin="red owls\n\nbig dogs\n")[1]
    assert first.startswith(f"perplexity {score.perplexity:.1f}, ")
    assert second.endswith("2 tokens (0 unknown)\tbig dogs")
    assert burble("score - -")[0] == burble("score tiny.txt", "")[0] == 2


def test_whose(burble):
    assert [line.split("\t")[0] for line in burble("whose chat.csv", "big dogs")[1]] == ["Bob", "Ann"]
    lines = burble("whose tiny.txt owls.txt -", stdin="old owls\nred cats\n")[1]
    assert [line.split("\t")[::2] for line in lines] == [["owls.txt", "old owls"], ["tiny.txt", "red cats"]]
    assert json.loads(*burble("whose chat.csv (zebras) --json")[1])["writers"][0] == {"name": "Ann", "probability": 0.5}
    assert "only 'tiny.txt'" in burble("whose tiny.txt red")[2]


def test_counts(burble):
    assert burble("counts -", stdin="tea for two tea for me")[1] == ["tea: for 2", "for: two 1, me 1", "two: tea 1"]
    assert burble("counts - --unit char --order 2", stdin="a b")[1] == ["a ␣: b 1"]
    assert burble("counts tiny.txt --order 2 --json -o out.jsonl") == (0, [], "")
    rows = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert {tuple(row["context"]): row["followers"] for row in rows} == Model.from_text(TINY).counts(2)
    assert burble("counts tiny.txt --order 6")[:2] == (1, [])
