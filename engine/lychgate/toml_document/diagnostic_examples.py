"""Builds the example source that documents and tests each diagnostic."""

EXAMPLE_ENDING = 'ending = { outcome = "survived" }'

EXAMPLE_VARIABLES = "[vars]\ncandles = 2"


def build_scene_example(*lines: str, before: str = "") -> str:
    """Return TOML for a scene "gate" with the body `lines`, preceded by `before`."""
    return "\n".join([before + "\n\n[[scene]]", 'id = "gate"', *lines]).strip()


def build_step_example(step: str, before: str = "") -> str:
    return build_scene_example(f"do = [{step}]", EXAMPLE_ENDING, before=before)
