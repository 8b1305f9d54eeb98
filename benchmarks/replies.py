"""Count how often a reply names the person or thing that it was asked about.

    uv run --group dev benchmarks/replies.py

The sources are those in ../shared/data/corpora. Each subject is put into each question, with five seeds. Any form of
the word counts, so each is given with its stem.
"""

from pathlib import Path

from burble import Model

CORPORA = Path(__file__).resolve().parents[2] / "shared/data/corpora"
ENGLISH = ["Tell me about {}", "Who is {}?", "What do you think of {}?", "Any thoughts on {} today?"]
CASES = {
    "novels/frankenstein.txt": (
        ENGLISH,
        {"Clerval": "clerval", "Elizabeth": "elizabeth", "the monsters": "monster", "your father": "father"},
    ),
    "novels/moby-dick.txt": (
        ENGLISH,
        {"Captain Ahab": "ahab", "Queequeg": "queequeg", "whales": "whale", "the ship": "ship"},
    ),
    "languages/ru-pushkin-kapitanskaya-dochka.txt": (
        ["Расскажи про {}", "Кто такой {}?", "Что ты знаешь про {}?"],
        {"Савельич": "савельич", "Пугачева": "пугачев", "коменданта": "комендант", "крепость": "крепост"},
    ),
    "languages/ja-soseki-botchan.txt": (
        ["{}について教えて", "{}は誰ですか", "{}をどう思いますか"],
        {"野だ": "野だ", "うらなり": "うらなり", "校長": "校長", "マドンナ": "マドンナ"},
    ),
}

for path, (questions, subjects) in CASES.items():
    model = Model.from_files(CORPORA / path)
    asked = [(question.format(subject), stem) for question in questions for subject, stem in subjects.items()]
    named = [stem in model.reply(message, seed=seed).lower() for message, stem in asked for seed in range(5)]
    print(f"| {Path(path).stem} | {sum(named)} of {len(named)} |")
