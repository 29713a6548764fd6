"""Adapts a fight's actions to and from choices, so that `SceneCompiler` compiles both."""

from msgspec.structs import asdict, replace

from lychgate.scenario import model
from lychgate.scenario.file_schema import ActionSchema, ChoiceSchema, GotoSchema, OutcomeSchema
from lychgate.toml_document.source_location import SourceLocation


def convert_to_choice_schema(schema: ActionSchema) -> ChoiceSchema:
    values = asdict(schema)
    del values["pick"], values["spare"]
    return ChoiceSchema(**values)


def build_action(
    choice: model.Choice, schema: ActionSchema, location: SourceLocation
) -> model.Choice:
    """Add to the compiled `choice` what only an action has. A test's `who` defaults to ACTOR."""
    action_exit = choice.exit
    has_who = location.document.get_value((*location.path, "test", "who")) is not None
    if isinstance(action_exit, model.CheckExit) and not has_who:
        action_exit = replace(action_exit, who=model.ACTOR)
    targets = [schema.goto]
    if schema.test:
        targets += [schema.test.success, schema.test.failure, schema.test.raise_]
    can_leave_fight = any(map(_leads_to_written_scene, targets))
    return replace(
        choice,
        exit=action_exit,
        role=schema.pick or "",
        can_leave_fight=can_leave_fight,
        spared_foe_ids=schema.spare,
    )


def _leads_to_written_scene(target: GotoSchema | None) -> bool:
    pending_targets = [target]
    while pending_targets:
        match pending_targets.pop():
            case str():
                return True
            case OutcomeSchema(goto=goto):
                pending_targets.append(goto)
            case list(branches):
                pending_targets += [branch.to for branch in branches]
    return False
