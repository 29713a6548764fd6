"""Collects identifiers from invalid TOML sections, to suppress cascading unknown-name errors."""

import re
from collections.abc import Iterator

from lychgate.toml_document.document import TomlDocument

_QUOTED_TEXT = re.compile(r"""(?=["'“‘]([^"'“”‘’\n]{1,200})["'”’])|(?="([^"\n]{1,200})")""")


def collect_unparsed_names(document: TomlDocument) -> set[str]:
    """Return every name that the unparsed or invalid parts of `document` might declare."""
    names = extract_identifiers(document.unparsed_text)
    for path in document.error_paths:
        value = document.get_value(path)
        if isinstance(value, dict | list):
            names.update(iter_strings(value), value if isinstance(value, dict) else ())
        elif path[-1:] == ("id",) and type(value) is int and abs(value) < 10**20:
            names.add(str(value))
    return names - {""}


def extract_identifiers(text: str) -> set[str]:
    """Return every word and quoted string in `text` that could be an identifier."""
    quoted_strings = (part for parts in _QUOTED_TEXT.findall(text) for part in parts)
    return {*quoted_strings, *re.findall(r"[\w-]+", text), *re.split(r"[\s!-/:-@]+", text)} - {""}


def iter_strings(value: object) -> Iterator[str]:
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | dict):
            stack += value.values() if isinstance(value, dict) else value
