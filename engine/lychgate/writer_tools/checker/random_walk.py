"""Checker pass: finds path-dependent runtime errors by random walks on the real interpreter.

The walks are seeded: the same files always give the same findings.
"""

from collections.abc import Callable

from lychgate.scenario import model
from lychgate.writer_tools.checker.context import CheckContext

# Budgets are in units of about one interpreter step.
_BUDGET_PER_SCENE, _MIN_BUDGET, _MAX_BUDGET = 160, 6_000, 50_000


def find_runtime_errors(context: CheckContext, is_cancelled: Callable[[], bool]) -> bool:
    """Return False if `is_cancelled` stopped the walks, which leaves the findings incomplete."""
    if context.scenario.start not in context.scenes or not _can_fail_at_runtime(context):
        return True
    # Imported here because the interpreter and `transitions` add to start-up time.
    from lychgate.writer_tools.checker.walk_context import WalkSampler
    from lychgate.writer_tools.checker.walk_findings import WalkFindings

    budget = min(max(_BUDGET_PER_SCENE * len(context.scenes), _MIN_BUDGET), _MAX_BUDGET)
    sampler, findings = WalkSampler(context, budget), WalkFindings(context)
    while sampler.budget > 0:
        if is_cancelled():
            return False
        findings.add_walk(sampler.run_walk())
    findings.report_findings()
    return True


def _can_fail_at_runtime(context: CheckContext) -> bool:
    """False for a scenario with no roles, calls, input, fully guarded menu or guarded cycle."""
    if context.compilation.symbols.locations["role"]:
        return True
    scenes = context.scenes
    exit_types = context.exit_types
    if exit_types & {model.CallExit, model.DrawExit, model.ReturnExit, model.InputExit}:
        return True
    has_guard = any(edge.condition for edge in context.edges)
    for scene in context.scenario.scenes.values():
        guards = [choice.condition is not None or choice.once for choice in scene.choices]
        if guards and all(guards):
            return True
        has_guard |= any(guards)
    has_repeating_menu = bool(exit_types & {type(None), model.ResumeExit})
    # Every cycle has an edge to a scene that is written no later than its source.
    indexes = {name: index for index, name in enumerate(scenes)}
    return (has_guard and has_repeating_menu) or any(
        indexes.get(edge.target, len(indexes)) <= indexes.get(edge.source, -1)
        for edge in context.edges
        if has_guard or not edge.choice
    )
