"""Registers Python functions for the rule language. A leading underscore is not part of the registered name."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Items = tuple[Any, ...]
Index = tuple[int, ...]


class Function(NamedTuple):
    call: Callable[..., Any]
    argument_counts: range
    takes_unknown: bool
    """Whether it is called with unknown arguments. If not, an unknown argument makes the result unknown."""


FUNCTIONS: dict[str, Function] = {}
_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_HAS_VARIADIC_ARGUMENTS = 0x04


def function(call: _Callable, takes_unknown: bool = False) -> _Callable:
    code = call.__code__
    most = 64 if code.co_flags & _HAS_VARIADIC_ARGUMENTS else code.co_argcount
    counts = range(code.co_argcount - len(call.__defaults__ or ()), most + 1)
    FUNCTIONS[call.__name__.strip("_")] = Function(call, counts, takes_unknown)
    return call


def function_of_unknowns(call: _Callable) -> _Callable:
    return function(call, takes_unknown=True)
