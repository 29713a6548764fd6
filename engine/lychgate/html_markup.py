"""Builds HTML and SVG strings, for the HTML report and the scene map.

Every child and attribute value is sanitized and escaped, unless it is already `Markup`.
"""

from collections.abc import Iterable, Sequence
from html import escape

from lychgate.text_format import sanitize_text


class Markup(str):
    """A string of trusted markup, which is not escaped again."""

    __slots__ = ()


def render_tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """Render an element. In attribute names, a trailing `_` is dropped and others become `-`.

    An attribute whose value is "" is omitted.
    """
    attribute_text = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escape_text(str(value))}"'
        for key, value in attributes.items()
        if value != ""
    )
    return Markup(f"<{name}{attribute_text}>{''.join(map(_escape_text, children))}</{name}>")


def render_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], css_class: str = ""
) -> Markup:
    """Render a table. The first cell of each row is its row header."""
    head = render_tag(
        "thead", render_tag("tr", *(render_tag("th", title, scope="col") for title in header))
    )
    body = (
        render_tag(
            "tr", render_tag("th", name, scope="row"), *(render_tag("td", cell) for cell in cells)
        )
        for name, *cells in rows
    )
    return render_tag("table", head, render_tag("tbody", *body), class_=css_class)


def render_meter(fraction: float, label: str, css_class: str = "") -> Markup:
    """Render `label` beside a bar that is filled to `fraction`."""
    bar = render_tag("i", style=f"width:{100 * fraction:.1f}%") if fraction else ""
    return render_tag(
        "div", render_tag("span", label), render_tag("b", bar), class_=f"meter {css_class}".strip()
    )


def _escape_text(text: str) -> str:
    return text if isinstance(text, Markup) else escape(sanitize_text(text))
