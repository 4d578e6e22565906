"""The options that flags, a configuration file and the API share, and how their layers are merged."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, get_args

from ..analysis.input_shapes import InputShape, parse_input_shape
from ..errors import UsageError
from ..results import Severity
from ..rulebook.profiles import TargetOptions
from ..sources import GraphSource
from ..words import nearest

Path = str | os.PathLike[str]
Layer = dict[str, Any]
"""The validated options of one source, with only the keys that the source sets. Every list of names is a tuple."""

_LISTS = ("profile", "extensions", "rules", "select", "ignore", "outputs", "exclude", "paths")
_WORDS = ("level", "spec", "baseline", "entry")


class Options(TypedDict, total=False):
    """The API's keywords. Each means what the configuration's key of that name does."""

    profile: Path | Sequence[Path]
    extensions: str | Sequence[str]
    level: str
    spec: str
    rules: Path | Sequence[Path]
    select: str | Sequence[str]
    ignore: str | Sequence[str]
    severity: Mapping[str, Severity]
    strict: bool
    baseline: Path
    input_shape: str | Sequence[str] | Sequence[int] | Mapping[str | int, str | Sequence[int]]
    entry: str
    outputs: str | Sequence[str]
    inputs: Path | Sequence[Any] | Mapping[str, Any]
    summary: bool
    budget: str | Sequence[str] | Mapping[str, str | int]
    random_inputs: bool
    compare: GraphSource
    rtol: float
    atol: float


OPTION_KEYS = tuple(Options.__annotations__)


def checked_layer(given: Mapping[str, object], keys: Sequence[str]) -> Layer:
    # A configuration writes its keys as flags are written.
    given = {key.replace("-", "_") if key.replace("-", "_") in keys else key: value for key, value in given.items()}
    for key in given:
        if key not in keys:
            raise UsageError(f"unknown key `{key}`{nearest(key, keys) or '; the keys are ' + ', '.join(keys)}")
    layer = {key: _checked(key, value) for key, value in given.items() if value is not None}
    if layer.get("select") == ():
        raise UsageError("`select` is empty, so nothing would be checked")
    if layer.get("random_inputs"):
        if "inputs" in layer:
            raise UsageError("random inputs take the place of `inputs`, so give only one of the two")
        layer["inputs"] = ()
    return layer


def _checked(key: str, value: object) -> object:
    if key in _LISTS:
        return tuple(_text(key, item) for item in _items(value))
    if key in _WORDS:
        # `spec = 1.0` is a number to TOML.
        return str(value) if key == "spec" and type(value) in (int, float) else _text(key, value)
    if key == "input_shape":
        return _input_shapes(value)
    if key == "budget":
        return _budgets(value)
    if key == "inputs":
        return _inputs(value)
    if key == "compare":
        return value if isinstance(value, bytes) else _text(key, value)
    if key in ("rtol", "atol"):
        return _tolerance(key, value)
    if key == "severity":
        return _severities(value)
    if not isinstance(value, bool):
        raise UsageError(f"`{key}` must be true or false, not {value!r}")
    return value


def _text(key: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not value:
        raise UsageError(f"`{key}` must be {'a name or a list of names' if key in _LISTS else 'text'}, not {value!r}")
    return os.fsdecode(value)


def _items(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _input_shapes(value: object) -> tuple[InputShape, ...]:
    """Takes `NAME=1x3`, a list of those, one input's sizes, or a table from names to sizes."""
    if isinstance(value, list | tuple) and value and all(type(size) is int for size in value):
        value = "x".join(map(str, value))
    if isinstance(value, Mapping):
        sizes = ("x".join(map(str, each)) if isinstance(each, list | tuple) else each for each in value.values())
        value = [f"{name}={each}" for name, each in zip(value, sizes, strict=True)]
    return tuple(parse_input_shape(_text("input_shape", item)) for item in _items(value))


def _budgets(value: object) -> tuple[str, ...]:
    """Takes `NAME=SIZE`, a list of those, or a table from names to sizes."""
    if isinstance(value, Mapping):
        value = [f"{name}={size}" for name, size in value.items()]
    return tuple(_text("budget", item) for item in _items(value))


def _inputs(value: object) -> tuple[object, ...]:
    """Returns each source of samples. A list is several sources if it holds paths or mappings, and otherwise one."""
    items = _items(value)
    if not items or not all(isinstance(item, str | os.PathLike | Mapping) for item in items):
        if not isinstance(value, list | tuple):
            raise UsageError(
                "`inputs` must be the path of a file or a folder of arrays, or arrays in a list or a mapping"
            )
        return (value,)
    return tuple(item if isinstance(item, Mapping) else _text("inputs", item) for item in items)


def _tolerance(key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e300:
        raise UsageError(f"`{key}` must be a finite number from 0 up, not {value!r}")
    return float(value)


def _severities(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise UsageError(f"`severity` must be a table from rule to severity, not {value!r}")
    for rule, severity in value.items():
        if severity not in get_args(Severity):
            hint = nearest(str(severity), get_args(Severity)) or "; to turn a rule off, use `ignore`"
            raise UsageError(f"the severity of `{rule}` must be error, warning or note, not {severity!r}{hint}")
    return dict(value)


def overlaid(below: Layer, above: Layer) -> Layer:
    """Merges two layers. `above` wins, but `budget`, `ignore` and `severity` add up. A `select` resets `ignore`."""
    ignored = () if "select" in above else below.get("ignore", ())
    return {
        **below,
        **above,
        "ignore": (*ignored, *above.get("ignore", ())),
        "budget": (*below.get("budget", ()), *above.get("budget", ())),
        "severity": {**below.get("severity", {}), **above.get("severity", {})},
    }


def target_options(layer: Layer) -> TargetOptions:
    profiles, extensions, rules = (layer.get(key, ()) for key in ("profile", "extensions", "rules"))
    return TargetOptions(profiles, extensions, layer.get("level"), layer.get("spec"), rules, layer.get("budget", ()))
