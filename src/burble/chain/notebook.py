"""A transition matrix as an HTML table, for notebooks."""

from html import escape

from burble.chain.matrices import Sparse, States
from burble.chain.names import written

MAX_STATES = 20


def html_table(matrix: Sparse, states: States) -> str:
    """Of a large chain, only the first states."""
    names = [escape(written(state)) for state in states[:MAX_STATES]]
    caption = "The chance of a step from each row to each column"
    if len(names) < len(states):
        caption += f", for the first {len(names)} of {len(states):,} states"
    header = "".join(f'<th scope="col">{name}</th>' for name in names)
    rows = [
        f'<tr><th scope="row">{name}</th>{"".join(map(_cell, chances))}</tr>'
        for name, chances in zip(names, matrix[:MAX_STATES, :MAX_STATES].toarray().tolist(), strict=True)
    ]
    return (
        f"<table><caption>{caption}</caption>"
        f"<thead><tr><td></td>{header}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _cell(chance: float) -> str:
    """Rounded, but never so that a likely step looks certain."""
    text = "&gt;0.9999" if 0.9999 < chance < 1 else f"{chance:.4g}"
    return f"<td>{text}</td>"
