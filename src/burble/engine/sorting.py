"""Sort the places of a text by their contexts, read backwards as far as a boundary.

Rows are sorted by their first token, and then the rows still tied by a few more at a time. That is done in
blocks that fit the processor's cache, on all cores. The few ties that outlast MAX_ORDER tokens are settled
by prefix doubling (Manber and Myers), so a long repeat costs the logarithm of its length.
Equal contexts stay in the order of the source.
"""

from itertools import pairwise

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Ints, firsts, paired
from burble.engine.cores import on_all_cores
from burble.limits import check_time
from burble.options import MAX_ORDER

BLOCK = 65_536  # rows at a time, which keeps the work in the processor's cache
_WHOLE = 255  # in `shared`: the same context right back to the boundary, so the tie is settled


def sort_places(tokens: Ints) -> tuple[Ints, Ints]:
    """The place of each row, and how many tokens it shares with the row above: MAX_ORDER if more, or all."""
    keys = paired(tokens, np.arange(len(tokens), dtype=np.int32))
    keys.sort()
    places = keys.astype(np.int32)
    keys >>= 32
    shared = (~firsts(keys)).view(np.uint8)
    shared[1 : keys.searchsorted(BOUNDARY, "right")] = _WHOLE
    bits = int(keys[-1:].max(initial=1)).bit_length()
    del keys
    on_all_cores(lambda block: _refine(tokens, bits, places[block], shared[block], 1), _blocks(shared != 1))
    _settle_long_ties(places, (shared < MAX_ORDER) | (shared == _WHOLE))
    return places, np.minimum(shared, MAX_ORDER, out=shared)


def inverse(places: Ints) -> Ints:
    """The row of each place."""
    rows = np.empty_like(places)

    def number(start: int) -> None:
        block = places[start : start + BLOCK]
        rows[block.astype(np.intp)] = np.arange(start, start + len(block), dtype=np.int32)

    on_all_cores(number, range(0, len(places), BLOCK))
    return rows


def _blocks(opens_group: Bools) -> list[slice]:
    """Runs of whole groups, each either one group or at most about BLOCK rows."""
    edges = np.flatnonzero(np.append(opens_group, True))
    before = edges.searchsorted(np.arange(0, len(opens_group), BLOCK), "right") - 1
    is_large = edges[before + 1] - edges[before] > BLOCK // 8
    cuts = sorted({*edges[before].tolist(), *edges[before[is_large] + 1].tolist(), len(opens_group)})
    return [slice(start, stop) for start, stop in pairwise(cuts)]


def _refine(tokens: Ints, bits: int, places: Ints, shared: Ints, depth: int) -> None:
    """Sort a block that is in order to this depth on to MAX_ORDER, in place."""
    rows = np.flatnonzero(_has_company(shared != depth))
    while len(rows) and depth < MAX_ORDER:
        tied, tied_shared = places.take(rows), shared.take(rows)
        # One number holds a row's group, its next tokens and its position, as sort is far quicker than argsort.
        keys = np.cumsum(tied_shared != depth, dtype=np.int64)
        position_bits = len(rows).bit_length()
        reach = min((63 - int(keys[-1]).bit_length() - position_bits) // bits, MAX_ORDER - depth)
        at = tied - np.int64(depth)
        is_inside: Bools | bool = True
        for back in range(reach):
            token = tokens.take(at - back if back else at, mode="clip") * is_inside
            is_inside = token != BOUNDARY
            keys <<= bits
            keys |= token
        keys <<= position_bits
        keys |= np.arange(len(rows))
        keys.sort()
        places[rows] = tied.take(keys & (2**position_bits - 1))
        keys >>= position_bits
        differences = keys[1:] ^ keys[:-1]
        for back in range(reach):
            tied_shared[1:] += differences < 1 << bits * back
        depth += reach
        tied_shared[1:][(differences == 0) & (keys[1:] & (2**bits - 1) == BOUNDARY)] = _WHOLE
        shared[rows] = tied_shared
        if len(places) > 2 * BLOCK:  # one large group, which may now be too many for a key to number
            del keys, differences, at, rows
            for block in _blocks(shared != depth):
                _refine(tokens, bits, places[block], shared[block], depth)
            return
        rows = rows.compress(_has_company(tied_shared != depth))


def _settle_long_ties(places: Ints, opens_group: Bools) -> None:
    """Each round re-sorts only the rows still tied (Larsson and Sadakane), by the rank of a place further back."""
    if opens_group.all():
        return
    ranks, rows, reach = inverse(places), np.flatnonzero(_has_company(opens_group)).astype(np.int32), MAX_ORDER
    tied, opens_group = places[rows], opens_group[rows]
    while not opens_group.all():
        check_time()
        ranks[tied] = np.maximum.accumulate(rows * opens_group)
        has_company = _has_company(opens_group)
        rows, tied = rows[has_company], tied[has_company]
        keys = paired(ranks[tied], ranks[tied - reach])
        places[rows] = tied = tied[keys.argsort()]
        keys.sort()  # in place, which is cheaper than a gathered copy
        opens_group, reach = firsts(keys), 2 * reach


def _has_company(opens_group: Bools) -> Bools:
    has_company = ~opens_group
    has_company[:-1] |= has_company[1:]
    return has_company
