"""Answers as HTML, for Jupyter. It has no script, and names stay text whatever they hold."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .errors import Error
from .wire import base64_of

if TYPE_CHECKING:
    from .client import Client
    from .messages import Answer, DupesSummary, Group, Match

# Each costs a decoding, and about 8 KB of the notebook's file.
MOST_THUMBNAILS = 60
SIDE = 160


def _text(text: str) -> str:
    """Spells out what does not print, such as a stray byte or a change of direction."""
    return html.escape("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text))


def _block(content: str, style: str = "") -> str:
    # Or MathJax would read what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{content}</div>'


def _picture(match: "Match", client: "Client | None") -> str:
    if client is None:
        return ""
    try:
        preview = client.thumbnail(match, side=SIDE)
    except Error as error:
        return f"<small>{_text(str(error))}</small>"
    return f'<img alt="" src="data:image/jpeg;base64,{base64_of(preview.jpeg)}">'


def _card(match: "Match", client: "Client | None", verdict: str) -> str:
    lines = [
        f"{match.path.parent.name}/{match.path.name}",
        verdict,
        ", ".join([f"{match.width} × {match.height}", *match.differences]),
        match.damage,
        match.drive and f"on {match.drive}",
    ]
    caption = "<br>".join(_text(line) for line in lines if line)
    return (
        f'<div title="{_text(str(match.path))}" style="width:{SIDE}px;overflow-wrap:anywhere">'
        f'<div style="height:{SIDE}px;overflow:hidden">{_picture(match, client)}</div>'
        f"<small>{caption}</small></div>"
    )


def _row(cards: list[str]) -> str:
    return _block("".join(cards), "display:flex;flex-wrap:wrap;gap:12px;margin:6px 0 14px")


def _rest(total: int, shown: int, noun: str) -> str:
    return _block(f"and {total - shown:,} more of {total:,} {noun}") if total > shown else ""


def matches_html(matches: Sequence["Match"], client: "Client | None") -> str:
    shown = matches[:MOST_THUMBNAILS]
    cards = [_card(match, client, f"{match.relation}, {match.score:.2f}") for match in shown]
    return _row(cards or ["No matches."]) + _rest(len(matches), len(shown), "matches")


def gaps_html(summary: "Answer | DupesSummary") -> str:
    """What was not searched."""
    notes = [f"{folder} is offline." for folder in summary.offline]
    if summary.pending:
        notes.append(f"Not indexed yet: {summary.pending:,}.")
    return "".join(_block(_text(note)) for note in notes)


def answer_html(answer: "Answer", client: "Client | None") -> str:
    return matches_html(answer.matches, client) + gaps_html(answer)


def _verdict(file: "Match") -> str:
    if file.redundant is None:
        return "first"
    held = f", has {', '.join(file.has)}" if file.has else ""
    return f"{file.relation}, redundant" if file.redundant else file.relation + held


def groups_html(groups: Sequence["Group"], client: "Client | None") -> str:
    parts = []
    room = MOST_THUMBNAILS
    for group in groups:
        if room < 2:
            break
        shown = group.files[:room]
        room -= len(shown)
        heading = _block(_text(": ".join(filter(None, [group.kind, group.why]))))
        cards = [_card(file, client, _verdict(file)) for file in shown]
        parts.append(heading + _row(cards) + _rest(len(group.files), len(shown), "files"))
    return "".join(parts or [_block("No groups.")]) + _rest(len(groups), len(parts), "groups")
