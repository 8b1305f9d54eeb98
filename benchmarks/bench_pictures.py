"""Pictures, beside the Python libraries that draw them with no system program: wordcloud, matplotlib and networkx.

In the library, burble starts from a learned model and the peer is handed the finished counts, which favours it. Both
draw as many words, cells or lines, and make PNGs of the same size in pixels. As a command, each starts from the text
file in a fresh process: the peer's is this module, run as a script.
"""

import io
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

KINDS = {"flowchart": "networkx", "cloud": "wordcloud", "heatmap": "matplotlib", "convergence": "matplotlib"}
WORD = "the"


def figures(texts):
    import compileall
    from importlib.util import find_spec

    from harness import Figure, each, whole_process

    from burble import Model, pictures

    # An installed package has its bytecode; without this, the commands would time the compiler.
    for package in ("matplotlib", "networkx", "wordcloud", "PIL", "pyparsing", "fontTools", "regex"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    for size in ("10k", "0.8M"):
        model, pairs = Model.from_files(texts[size]), counted(texts[size])
        for kind, peer in KINDS.items():
            words, data = [WORD] if kind == "cloud" else [], prepared(kind, pairs)
            picture = getattr(pictures, kind)(model, *words)
            sides = picture.width, picture.height
            for format in ("svg", "png"):
                ours = each(lambda: bool(getattr(pictures, kind)(model, *words).encoded(format)), 0.5)  # noqa: B023
                theirs = each(lambda: bool(drawn(kind, data, format, *sides)), 0.5)  # noqa: B023
                yield Figure(f"{kind}, {format.upper()}", "library", size, ours, peer, theirs)
            command = [sys.executable, "-m", "burble", "draw", texts[size], "--kind", kind, "--to", "png"]
            ours = whole_process(command + ["--word", WORD] * len(words), runs=3)
            theirs = whole_process([sys.executable, __file__, kind, texts[size], *map(str, sides)], runs=3)
            yield Figure(f"{kind}, PNG", "command", size, ours, peer, theirs)


def counted(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return Counter(pairwise(word for line in [*lines, ""] for word in ["^", *line.split()]))


def prepared(kind, pairs):
    import numpy as np

    if kind == "cloud":
        return {b: count for (a, b), count in pairs.items() if a == WORD}
    totals = Counter()
    for (a, _), count in pairs.items():
        totals[a] += count
    if kind == "flowchart":
        return {pair: f"{count / totals[pair[0]]:.0%}" for pair, count in pairs.most_common(23)}
    names = [word for word, _ in totals.most_common(16)]
    if kind == "heatmap":
        return names, np.array([[pairs[a, b] / totals[a] for b in names] for a in names])
    numbers = {word: number for number, word in enumerate(totals)}
    sources, targets = np.array([(numbers[a], numbers[b]) for a, b in pairs]).T
    chances = np.array(list(pairs.values())) / np.array(list(totals.values()))[sources]
    steps = [np.eye(1, len(numbers))[0]]
    for _ in range(15):
        steps.append(np.bincount(targets, steps[-1][sources] * chances, len(numbers)))
    return names[:8], np.array(steps)[1:, [numbers[name] for name in names[:8]]]


def drawn(kind, data, format, width, height):
    file = io.BytesIO()
    if kind == "cloud":
        from wordcloud import WordCloud

        cloud = WordCloud(width=width, height=height, scale=2, max_words=80).generate_from_frequencies(data)
        if format == "svg":
            return cloud.to_svg(embed_font=True).encode()
        cloud.to_image().save(file, "png")
        return file.getvalue()
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width / 100, height / 100), dpi=200)
    axes = figure.subplots()
    if kind == "flowchart":
        import networkx as nx

        graph = nx.DiGraph(list(data))
        places = nx.spring_layout(graph, seed=0)
        nx.draw_networkx(graph, places, ax=axes)
        nx.draw_networkx_edge_labels(graph, places, data, ax=axes)
    elif kind == "heatmap":
        names, matrix = data
        figure.colorbar(axes.imshow(matrix, cmap="Blues"))
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        for row, column in zip(*matrix.nonzero(), strict=True):
            axes.text(column, row, f"{matrix[row, column]:.0%}", ha="center", va="center")
    else:
        axes.plot(data[1], marker="o", label=data[0])
        axes.legend()
    figure.savefig(file, format=format)
    return file.getvalue()


if __name__ == "__main__":
    kind, path, *sides = sys.argv[1:]
    sys.stdout.buffer.write(drawn(kind, prepared(kind, counted(path)), "png", *map(int, sides)))
