"""The argument parser of every command."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any


class StrictArgumentParser(ArgumentParser):
    """Rejects a single-valued option that is repeated with another value. Subparsers inherit it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for action_name in (None, "store"):
            self.register("action", action_name, _StoreOnceAction)


class _StoreOnceAction(Action):
    # The namespace alone cannot distinguish a default from the same value given explicitly.
    _last_namespace: Namespace | None = None

    def __call__(
        self,
        parser: ArgumentParser,
        namespace: Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if namespace is self._last_namespace and (first := getattr(namespace, self.dest)) != values:
            raise ArgumentError(self, f'given twice, as "{first}" and "{values}"; give one value')
        self._last_namespace = namespace
        setattr(namespace, self.dest, values)
