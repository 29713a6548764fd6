"""The `ScenarioRuntimeError` subclasses that the interpreter raises and the checker classifies."""

from lychgate.runtime.state import ScenarioRuntimeError


class EmptyMenuError(ScenarioRuntimeError):
    """The current scene has no open choice."""


class SceneLimitError(ScenarioRuntimeError):
    """More than MAX_SCENES_WITHOUT_CHOICE scenes were entered since the last choice."""


class ReturnWithoutCallError(ScenarioRuntimeError):
    """A `return` exit was reached with an empty call stack."""


class CallDepthError(ScenarioRuntimeError):
    """A call or draw would exceed MAX_CALL_DEPTH."""


class VariableOverflowError(ScenarioRuntimeError):
    """A `set` step computed a value whose magnitude exceeds MAX_INTEGER."""


class NoTransitionError(ScenarioRuntimeError):
    """An exit has no applicable target. Only a scenario with compile errors raises this."""
