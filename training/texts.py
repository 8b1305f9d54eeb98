"""The public-domain texts that the English labeller learns from.

None is by an author or a president whose text is used to judge the result.
"""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from burble import Document
from burble.text.passages import split_passages

# On GitHub. The books are out of copyright; the speeches and NASA's transcripts are works of the US government;
# and only those Python proposals are read that place themselves in the public domain.
BOOKS, SPEECHES = "mlschmitt/classic-books-markdown", "stdlib-js/datasets-sotu"
TRANSCRIPTS, PROPOSALS = "Spacelog/Spacelog", "python/peps"

AUTHORS = """Agatha Christie, Aldous Huxley, Andre Alice Norton, Anne Bronte, Anthony Trollope, B.M. Bower, Ben Hecht,
Booker T. Washington, Booth Tarkington, Carey Rockwell, Charles Darwin, Christopher Morley, D.H. Lawrence,
Daniel Defoe, Donald Keyhoe, E. Everett Evans, E.M. Forster, Edgar Wallace, Edith Nesbit, Edith Wharton,
Edward E. Smith, Edward J. Ruppelt, Elizabeth Gaskell, F. Scott Fitzgerald, G.K. Chesterton, George Eliot,
George O. Smith, Gertrude Chandler Warner, H. Beam Piper, H.G. Wells, H.P. Lovecraft, Henry David Thoreau,
Jack London, Jerome K. Jerome, John Bunyan, John Dos Passos, John W. Campbell, Joseph Conrad, L. Frank Baum,
Louisa May Alcott, Lucy Maud Montgomery, Mack Reynolds, Mark Twain, Milton Lesser, P.G. Wodehouse, Philip K. Dick,
Philip Wylie, Robert Bloch, Robert Louis Stevenson, Sinclair Lewis, The Brothers Grimm, Thomas Hardy, Upton Sinclair,
Virginia Woolf, Wilkie Collins, Willa Cather"""
POETS = "Elizabeth Barrett Browning, Emily Dickinson, Robert Frost, Robert W. Service, W.B. Yeats, Walt Whitman"
PRESIDENTS = "truman", "johnson_d", "nixon", "ford", "carter", "george_bush", "clinton", "coolidge", "mckinley"

_LONGEST = 64  # words in a passage
_PER_AUTHOR, _PER_POET, _PER_OTHER_KIND = 85_000, 25_000, 500_000  # words


def passages(folder: Path) -> list[str]:
    """All the passages, in a fixed random order. The repositories are cloned into `folder` if they are not there."""
    books, rng = _cloned(BOOKS, folder), random.Random(0)
    found = []
    for name in re.split(r",\s+", AUTHORS):
        paragraphs = [line for line in _lines(books / name, "*.md") if not line.startswith(("#", "|", "*", ">"))]
        found += _some(_sentences(paragraphs), _PER_AUTHOR, rng)
    for name in POETS.split(", "):
        found += _some([line.strip("\\> ") for line in _lines(books / name, "*.md") if "#" not in line], _PER_POET, rng)

    speeches = _cloned(SPEECHES, folder) / "data"
    said = [line for name in PRESIDENTS for line in _lines(speeches, f"*{name}*.txt")]
    found += _some(_sentences(said), _PER_OTHER_KIND, rng)

    turns = _lines(_cloned(TRANSCRIPTS, folder) / "missions", "*/transcripts/TEC")
    said = [re.sub(r"\[.*?\]", "", turn.partition(": ")[2]) for turn in turns if re.match(r"[A-Z]+: [^.*]{20}", turn)]
    found += _some([turn for turn in said if "..." not in turn], _PER_OTHER_KIND // 2, rng)

    proposals = (path.read_text("utf-8") for path in sorted(_cloned(PROPOSALS, folder).glob("peps/*.rst")))
    blocks = [block for text in proposals if "public domain" in text.lower() for block in text.split("\n\n")]
    prose = [block.replace("`", "") for block in blocks if re.fullmatch(r"[A-Z][^=<>{}|:]+[.?!]", block)]
    found += _some(_sentences([" ".join(block.split()) for block in prose]), _PER_OTHER_KIND, rng)
    rng.shuffle(found)
    return found


def _cloned(repository: str, folder: Path) -> Path:
    clone = folder / repository.partition("/")[2]
    if not clone.exists():
        subprocess.run(["git", "clone", "--depth=1", f"https://github.com/{repository}", clone], check=True)
    return clone


def _lines(folder: Path, pattern: str) -> Iterator[str]:
    for path in sorted(folder.glob(pattern)):
        yield from filter(None, map(str.strip, path.read_text("utf-8", "replace").splitlines()))


def _sentences(paragraphs: list[str]) -> list[str]:
    return split_passages(Document("\n\n".join(paragraphs), layout="prose"), "sentence")[0]


def _some(candidates: list[str], words: int, rng: random.Random) -> list[str]:
    fitting = [each for each in dict.fromkeys(candidates) if 3 <= len(each.split()) <= _LONGEST]
    rng.shuffle(fitting)
    chosen = []
    while fitting and words > 0:
        chosen.append(fitting.pop())
        words -= len(chosen[-1].split())
    return chosen
