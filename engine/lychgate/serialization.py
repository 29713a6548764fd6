"""msgspec hooks that encode custom types, such as `Dice`, as strings; and inline TOML output."""

from typing import Any


def decode_custom_type(target_type: Any, value: object) -> Any:
    return value if type(value) is target_type else target_type.parse(str(value))


def encode_custom_type(value: object) -> str:
    return str(value)


def format_inline_toml(value: object) -> str:
    """Format `value` as single-line TOML. tomli-w alone would write a header for each table."""
    import tomli_w

    if isinstance(value, list):
        return f"[{', '.join(map(format_inline_toml, value))}]"
    if isinstance(value, dict):
        pairs = (
            f"{tomli_w.dumps({key: 0})[:-2]}{format_inline_toml(item)}"
            for key, item in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    return tomli_w.dumps({"_": value})[4:-1]
