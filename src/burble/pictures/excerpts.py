"""Choose what a flowchart shows: all of a small chain, the busiest part of a large one, or one word's neighbours."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import regex

from burble.engine.arrays import Ints
from burble.pictures.graphs import Graph, TextGraph, largest
from burble.pictures.labels import label

Role = Literal["state", "focus", "boundary", "rest"]

_WHOLE_BOXES = 60  # by default, a chain up to this size is drawn whole
_SPARE_ARROWS = 56  # and with up to this many more arrows than boxes: all that eight states can have
_PART_BOXES = 20
_MAX_ARROWS = 200  # past this, the layout is slow and no one can follow it
_ARROWS_PER_BOX = 1.15  # in a part
_CONTENDERS = 20_000  # the busiest edges, from which a part is chosen: a large text has a million
_UNJOINED_STATES = 30
_JOINED_LETTERS = 200
_LINE = regex.compile(r"\X{1,24}(?: |$)|\X{24}")  # of a box, broken at a space if there is one
_MAX_FORMS = 3  # of one word, as in "Darcy", "Darcy," and "Darcy."
_RARE_FORM = 0.1  # of the commonest form's visits


class Box(NamedTuple):
    lines: list[str]
    role: Role = "state"


class Arrow(NamedTuple):
    tail: Hashable
    head: Hashable
    chance: float
    weight: float  # which its thickness shows


@dataclass
class Excerpt:
    graph: Graph
    title: str
    note: str = ""
    boxes: dict[Hashable, Box] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    is_fan: bool = False  # whether it spreads out to the left and right of one word

    def add_box(self, state: int, side: str = "", is_head: bool = False, role: Role = "state") -> Hashable:
        """The key of a state's box. Passages start and end in two boxes, although the chain has one state."""
        if state == self.graph.boundary:
            name = "end" if is_head else "start"
            self.boxes.setdefault(name, Box([name], "boundary"))
            return name
        if (side, state) not in self.boxes:
            self.boxes[side, state] = Box([self.graph.name(state)], role)
        return side, state

    def add_arrow(self, edge: int, tail: Hashable, head: Hashable) -> None:
        graph = self.graph
        weights = graph.flows if isinstance(graph, TextGraph) else graph.chances
        self.arrows.append(Arrow(tail, head, float(graph.chances[edge]), float(weights[edge])))

    def add_edges(self, edges: Ints, before: str = "", after: str = "") -> None:
        for edge in edges.tolist():
            tail = self.add_box(int(self.graph.sources[edge]), before)
            self.add_arrow(edge, tail, self.add_box(int(self.graph.targets[edge]), after, is_head=True))


def overview(graph: Graph, limit: int | None) -> Excerpt:
    most = limit or _WHOLE_BOXES
    if len(graph.targets) <= 2 * _MAX_ARROWS:  # joining may still bring it within the limits
        whole = _whole(graph, join=len(graph) > min(most, _UNJOINED_STATES))
        most_arrows = _MAX_ARROWS if limit else len(whole.boxes) + _SPARE_ARROWS
        if len(whole.boxes) <= most and len(whole.arrows) <= most_arrows:
            return whole
    return _busiest(graph, limit or _PART_BOXES)


def neighbourhood(graph: Graph, word: Any, limit: int | None) -> Excerpt:
    """What leads to the word on the left, and what follows it on the right. A state can stand on both sides."""
    forms, most = graph.find(word), limit or _PART_BOXES
    centre = largest(graph.visits, min(_MAX_FORMS, max(1, most // 6)), forms)
    centre = centre[graph.visits[centre] >= _RARE_FORM * graph.visits[centre[0]]]
    name = word if isinstance(graph, TextGraph) else graph.name(int(centre[0]))
    excerpt = Excerpt(graph, f"Before and after “{label(name)}”", is_fan=True)
    for state in centre.tolist():
        excerpt.add_box(state, role="focus")
    leaves, enters = np.isin(graph.sources, centre), np.isin(graph.targets, centre)
    inward, outward = np.flatnonzero(enters & ~leaves), np.flatnonzero(leaves & ~enters)
    room = most - len(centre) - 1  # one box is for the rest
    shown_in = _fairly(graph, inward, graph.targets, max(room // 2, room - len(outward)))
    shown_out = _fairly(graph, outward, graph.sources, room - len(shown_in))
    excerpt.add_edges(shown_in, before="before")
    excerpt.add_edges(np.flatnonzero(leaves & enters))
    excerpt.add_edges(shown_out, after="after")
    _add_rest(excerpt, np.setdiff1d(outward, shown_out))
    if len(centre) < len(forms):
        excerpt.note += "Its rarer states are left out. "
    if len(shown_in) < len(inward):
        excerpt.note += f"Of {len(inward):,} ways in, the commonest are shown. "
    return excerpt


def _fairly(graph: Graph, edges: Ints, centres: Ints, count: int) -> Ints:
    """The busiest of these edges, with one at least for each form of the word."""
    ranked = largest(graph.flows, len(edges), edges)
    is_best = np.zeros(len(ranked), np.bool_)
    is_best[np.unique(centres[ranked], return_index=True)[1]] = True
    return ranked[np.sort(np.argsort(~is_best, kind="stable")[:count])]


def _add_rest(excerpt: Excerpt, hidden: Ints) -> None:
    """One box for the followers that are left out, so that the chances of leaving a state still add up."""
    graph = excerpt.graph
    if len(hidden) == 1:
        excerpt.add_edges(hidden, after="after")
    elif len(hidden):
        excerpt.boxes["rest"] = Box([f"{len(np.unique(graph.targets[hidden])):,} more"], "rest")
        for state in np.unique(graph.sources[hidden]).tolist():
            chance = graph.chances[hidden[graph.sources[hidden] == state]].sum()
            excerpt.arrows.append(Arrow(("", state), "rest", float(chance), 0))


def _whole(graph: Graph, join: bool) -> Excerpt:
    excerpt = Excerpt(graph, f"A chain of {graph.described}")
    runs = _runs(graph) if join and isinstance(graph, TextGraph) else [[state] for state in range(len(graph))]
    for state in range(len(graph)) if graph.boundary is None else ():
        excerpt.add_box(state)  # a matrix's boxes keep the order of its rows
    for run in runs:
        tail = excerpt.add_box(run[0])
        if len(run) > 1 and isinstance(graph, TextGraph):
            excerpt.boxes[tail] = Box([label(line.strip(" ")) for line in _LINE.findall(graph.spell(run))])
            excerpt.note = f"{graph.noun.capitalize()}s that always go together share a box. "
        for edge in range(graph.first[run[-1]], graph.first[run[-1] + 1]):
            excerpt.add_arrow(edge, tail, excerpt.add_box(int(graph.targets[edge]), is_head=True))
    return excerpt


def _runs(graph: TextGraph) -> list[list[int]]:
    """The states, in runs that can be entered only at the first and left only at the last."""
    is_only = (np.diff(graph.first)[graph.sources] == 1) & (np.bincount(graph.targets)[graph.targets] == 1)
    is_only &= (graph.sources != graph.boundary) & (graph.targets != graph.boundary)
    following = dict(zip(graph.sources[is_only].tolist(), graph.targets[is_only].tolist(), strict=True))
    runs = []
    for state in sorted(set(range(len(graph))) - set(following.values())):
        runs.append([state])
        while state in following:
            state = following[state]
            if len(graph.spell([*runs[-1], state])) > _JOINED_LETTERS:
                runs.append([])
            runs[-1].append(state)
    return runs


def _busiest(graph: Graph, most: int) -> Excerpt:
    """Grown along the busiest edges from the busiest state, so that it hangs together."""
    flows, sources, targets = graph.flows, graph.sources, graph.targets
    inside = np.zeros(len(graph), np.bool_)
    links: list[int] = []
    busy = largest(flows, _CONTENDERS)
    # Grown from the start of a text, it would show little but first words.
    seeds = np.setdiff1d(sources[busy], [] if graph.boundary is None else [graph.boundary])
    visits = np.zeros(len(graph))
    visits[seeds] = graph.visits[seeds]
    for _ in range(min(len(graph), most - (graph.boundary is not None))):
        crossing = busy[inside[sources[busy]] != inside[targets[busy]]]
        if len(crossing):
            links.append(int(crossing[0]))
            inside[[sources[crossing[0]], targets[crossing[0]]]] = True
        else:
            inside[np.where(inside, -1, visits).argmax()] = True
    others = np.setdiff1d(np.flatnonzero(inside[sources] & inside[targets]), links)
    edges = np.union1d(np.array(links, np.int64), largest(flows, int(most * _ARROWS_PER_BOX) - len(links), others))
    excerpt = Excerpt(graph, "The busiest part of the chain")
    for state in np.flatnonzero(inside).tolist():
        if state != graph.boundary:
            excerpt.add_box(state)
    excerpt.note = f"{len(excerpt.boxes)} of {graph.described}, and {len(edges)} of {len(targets):,} arrows. "
    excerpt.add_edges(edges)
    return excerpt
