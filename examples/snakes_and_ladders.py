"""How long does a game of snakes and ladders take?

    python examples/snakes_and_ladders.py                                the classic board
    python examples/snakes_and_ladders.py --squares 30 3:22 11:26 27:1   your own: each jump is FROM:TO

One player starts off the board, on 0. A roll that would pass the last square is lost.
"""

import argparse
from collections import Counter
from math import inf, sqrt

from burble import BurbleError, Chain

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def board(jumps, squares=100, sides=6):
    """The chain of the squares that a turn can end on. A jump onto another jump takes that one too."""
    if squares < 1 or sides < 1:
        raise ValueError("A board needs at least one square, and a die at least one side.")
    for foot, end in jumps.items():
        if not (0 < foot < squares and 0 <= end <= squares):
            raise ValueError(f"The jump {foot}:{end} must begin on 1 to {squares - 1} and end on 0 to {squares}.")

    def landing(square):
        for _ in range(len(jumps) + 1):
            if square not in jumps:
                return square
            square = jumps[square]
        raise ValueError(f"The jumps from square {square} go round in a circle.")

    def turns(square):
        return Counter(landing(square + roll) if square + roll <= squares else square for roll in range(1, sides + 1))

    return Chain.from_counts({square: turns(square) for square in range(squares + 1) if square not in jumps})


def describe(game):
    start, finish = game.states[0], game.states[-1]
    expected = game.hitting_times(finish)[0]
    if expected == inf:
        print(f"The game may never end: the chance that it does is {game.hitting_probabilities(finish)[0]:.1%}.")
        return
    spread = sqrt(game.absorption_variances()[0])
    print(f"Expected turns: {expected:.2f} (standard deviation {spread:.2f})")
    lengths = game.first_passage(start, finish, round(expected + 4 * spread))
    print(f"Shortest game: {(lengths > 0).argmax()}; likeliest: {lengths.argmax()}; ", end="")
    print(f"median: {lengths.cumsum().searchsorted(0.5)}\n")
    width = len(lengths) // 15 + 1
    chances = {first: lengths[first : first + width].sum() for first in range(1, len(lengths), width)}
    for first, chance in chances.items():
        turns = f"{first}-{min(first + width, len(lengths)) - 1}" if width > 1 else first
        print(f"{turns:>9} {chance:6.1%} {'#' * round(50 * chance / max(chances.values()))}".rstrip())
    print(f"{'longer':>9} {max(0, 1 - lengths.sum()):6.1%}")


def jump(text):
    foot, end = text.split(":")
    return int(foot), int(end)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jumps", nargs="*", type=jump, metavar="FROM:TO", help="a snake or a ladder")
    parser.add_argument("--squares", type=int, help="default: 100")
    parser.add_argument("--sides", type=int, default=6, help="of the die; default: 6")
    given = parser.parse_args()
    jumps = dict(given.jumps) if given.jumps or given.squares is not None else LADDERS | SNAKES
    try:
        describe(board(jumps, 100 if given.squares is None else given.squares, given.sides))
    except (ValueError, BurbleError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
