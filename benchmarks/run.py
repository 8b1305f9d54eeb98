"""Time burble beside its peers, and print the ratios.

uv run --group dev --group bench benchmarks/run.py [AREA...]

Each area is a module here, named bench_AREA, whose `figures(texts)` yields its `Figure`s.
"""

import argparse
import compileall
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

from speed_texts import write_texts

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
HEADER = "| Job | Through | Input | burble | Peer | Its cost | Ratio | Target |\n" + "|---" * 8 + "|"


def shown(cost, unit):
    if unit == "s":
        scales = ((1, "s"), (1e3, "ms"), (1e6, "µs"))
        scale, unit = next((pair for pair in scales if cost * pair[0] >= 1), (1e9, "ns"))
        cost *= scale
    return f"{cost:.3g} {unit}" if cost < 999 else f"{cost:,.0f} {unit}"


def row(figure):
    ratio, target = figure.ratio, figure.target
    cells = (
        *(figure.job, figure.interface, figure.input, shown(figure.ours, figure.unit)),
        *(figure.peer, shown(figure.theirs, figure.unit), f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"),
        f"{target:,.4g}{'' if ratio >= target else ' (missed)'}" if target else "",
    )
    return f"| {' | '.join(cells)} |"


def measure(area, texts):
    print(f"\n### {area}\n\n{HEADER}")
    figures = []
    for figure in import_module(f"bench_{area}").figures(texts):
        print(row(figure), flush=True)
        figures.append(figure)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
    # An installed package has its bytecode; without this, start-up would time the compiler.
    for package in ("burble", "numpy", "click", "chardet", "markovify", "unidecode"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    areas = parser.parse_args().areas or AREAS
    with tempfile.TemporaryDirectory() as folder:
        texts, figures = write_texts(Path(folder)), []
        for area in areas:  # each in a fresh process, so that none pays for the garbage of another
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                figures += pool.submit(measure, area, texts).result()
    print(f"\n### Furthest from a peer\n\n{HEADER}")
    print(*map(row, sorted(figures, key=lambda figure: figure.ratio)[:30]), sep="\n")


if __name__ == "__main__":
    main()
