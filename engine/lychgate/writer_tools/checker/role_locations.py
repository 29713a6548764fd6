"""Locates in the source a use of an unassigned role that a random walk has met."""

import re

from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MemberQuery
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker.context import CheckContext
from lychgate.writer_tools.checker.walk_context import RoleUse


def locate_role_use(context: CheckContext, use: RoleUse) -> SourceLocation:
    if use.step:
        steps = context.compilation.step_locations
        location = next(location for step, location in steps if step is use.step)
        if isinstance(use.step, model.SayStep):
            return _locate_paragraph(context, use, use.step.text, location / "say") or location
        return location / "ask" if use.paragraph else location
    scene = context.scenario.scenes[use.scene_id]
    if not use.paragraph:
        return context.locate_exit(scene, use.choice_key, "test") / "who"
    # A fight's actions are listed while the run is at the scene that has the fight.
    parts = context.generated_scenes.get(scene.written_id, ())
    actions = [action for part in parts if part.is_action_menu for action in part.choices]
    for choice in (*scene.choices, *actions):
        location = context.get_choice_location(scene, choice.key)
        if use.paragraph is choice.text or use.paragraph is choice.locked:
            return location / ("text" if use.paragraph is choice.text else "locked")
        if reply_location := _locate_paragraph(context, use, choice.reply, location / "reply"):
            return reply_location
    text_location = context.get_scene_location(scene.id) / ("say" if scene.owner_id else "text")
    return (
        _locate_paragraph(context, use, scene.text, text_location)
        or context.locate_exit(scene, use.choice_key, "input") / "ask"
    )


def _locate_paragraph(
    context: CheckContext, use: RoleUse, text: model.Text, location: SourceLocation
) -> SourceLocation | None:
    """Return the placeholder's string in `text` or a snippet, or None if `text` lacks it.

    `else` and `use` shift the indexes of passages, so the words are compared before the index.
    """
    indexes = [
        index
        for index, passage in enumerate(text)
        if any(line is use.paragraph for variant in passage.variants for line in variant)
    ]
    if not indexes:
        return None
    literals = (span.content for span in use.paragraph or () if isinstance(span.content, str))
    words = set(re.findall(r"\w+", " ".join(literals)))

    def is_within(candidate: SourceLocation, parent: SourceLocation) -> bool:
        path = parent.path
        return candidate.document is parent.document and candidate.path[: len(path)] == path

    def score_candidate(candidate: SourceLocation) -> tuple[int, bool, bool]:
        source_words = re.findall(r"\w+", str(candidate.document.get_value(candidate.path)))
        return (
            len(words.intersection(source_words)),
            is_within(candidate, location / indexes[0]),
            is_within(candidate, location),
        )

    candidates = [
        candidate
        for leaf, candidate, near in context.expression_leaves
        if near and isinstance(leaf, MemberQuery) and leaf.role == use.role
        if is_within(candidate, location) or candidate.path[0] == "snippet"
    ]
    return max(candidates, key=score_candidate, default=location)
