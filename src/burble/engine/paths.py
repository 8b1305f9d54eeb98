"""List every path through a graph, breadth first, with its weight."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans
from burble.limits import check_time

_MAX_NODES = 3_000_000  # in the search tree, and again in the finished paths

# For some nodes: the place among them that each onward step leaves from, its next node, and its probability.
Branch = Callable[[Ints], tuple[Ints, Ints, Floats]]


class Paths(NamedTuple):
    nodes: Spans
    weights: Floats
    complete: bool = True  # false if the search grew too large, and left out longer or less likely paths
    has_longer: bool = False  # whether some paths had not finished when the steps ran out


def list_paths(
    nodes: Ints, weights: Floats, branch: Branch, is_goal: Callable[[Ints], Bools], max_steps: int, width: int
) -> Paths:
    """The paths from any of `nodes` to a goal, in at most `max_steps`, following the likeliest `width`."""
    parents: Ints = np.full(len(nodes), -1)
    tree_nodes, tree_parents, ends, end_weights, end_depths = [], [], [], [], []
    logs = np.log(weights)
    size, listed, complete = 0, 0, True
    for depth in range(1, max_steps + 2):
        check_time()
        numbers = np.arange(size, size + len(nodes))
        size += len(nodes)
        tree_nodes.append(nodes)
        tree_parents.append(parents)
        done = is_goal(nodes)
        ends.append(numbers[done])
        end_weights.append(logs[done])
        end_depths.append(np.full(len(ends[-1]), depth))
        listed += depth * len(ends[-1])
        going = np.flatnonzero(~done)
        if not len(going) or depth > max_steps:
            break
        if max(size, listed) > _MAX_NODES:
            complete = False
            break
        if len(going) > width:
            going, complete = going[np.argsort(-logs[going], kind="stable")[:width]], False
        origins, nodes, chances = branch(nodes[going])
        parents, logs = numbers[going][origins], logs[going][origins] + np.log(chances)
    logs = np.concatenate(end_weights)
    traced = _traced(*(np.concatenate(parts) for parts in (tree_nodes, tree_parents, ends, end_depths)))
    return Paths(traced, np.exp(np.maximum(logs - logs.max(initial=-np.inf), -700)), complete, len(going) > 0)


def _traced(nodes: Ints, parents: Ints, ends: Ints, lengths: Ints) -> Spans:
    paths = Spans.end_to_end(np.empty(lengths.sum(), np.int64), lengths)
    places = paths.starts + lengths - 1
    while len(ends):
        paths.values[places] = nodes[ends]
        ends = parents[ends]
        ends, places = ends[ends >= 0], places[ends >= 0] - 1
    return paths
