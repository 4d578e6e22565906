"""The words for a comparison: what changed, each output's figures, the error by layer, and each fix's effect."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..results.comparisons import Comparison, FixEffect, GraphChange, LayerError, OutputChange
from ..words import first_few, plural, short_path
from .places import position

_AGAINST = {"arrays": "against the expected arrays", "fixes": "with the fixes", "file": "against {file}"}
_KINDS = {"interface": "the interface", "operators": "the operators", "size": "the sizes", "target": "the least target"}
_MAX_CHANGES = 8
_LAYERS_SHOWN = 5


def notes(comparison: Comparison) -> Iterator[str]:
    against = subject(comparison)
    yield from (f"{against}, {what} changed: {how}" for what, how in changes(comparison))
    for output in comparison.outputs:
        yield f"{against}{on_samples(comparison)}, {output.output} {'; '.join(output_figures(comparison, output))}"
    if any(output.largest_absolute_change for output in comparison.outputs) and len(comparison.layers) > 1:
        yield f"{against}, the error by layer is {_curve(comparison.layers)}"
    yield from (f"{which}: {effect}" for which, effect in effects(comparison))


def subject(comparison: Comparison) -> str:
    member = f" in {comparison.member}" if comparison.member else ""
    return _AGAINST[comparison.kind].format(file=comparison.file) + member


def on_samples(comparison: Comparison) -> str:
    return f" on {plural(comparison.samples, 'sample')}" if comparison.samples > 1 else ""


def changes(comparison: Comparison) -> Iterator[tuple[str, str]]:
    for kind, title in _KINDS.items():
        if found := [_change(each) for each in comparison.changes if each.kind == kind]:
            yield title, first_few(found, len(found), _MAX_CHANGES)


def effects(comparison: Comparison) -> Iterator[tuple[str, str]]:
    for rank, effect in enumerate(comparison.fix_effects, 1):
        yield f"unsafe fix {rank} of {len(comparison.fix_effects)} by effect", _effect(effect)


def _change(change: GraphChange) -> str:
    absent = "unknown" if change.kind == "size" else "none"
    before, after = (f"{x:,}" if isinstance(x, int) else x or absent for x in (change.before, change.after))
    return f"{change.what} from {before} to {after}".lstrip()


def output_figures(comparison: Comparison, output: OutputChange) -> list[str]:
    """Returns what became of an output, as it follows the output's name, and then the clauses with its figures."""
    verb = "changes" if comparison.kind == "fixes" else "differs"
    if not output.largest_absolute_change:
        return ["is the same"]
    verdict = f"{'within' if output.is_within_tolerance else 'beyond'} the tolerance"
    if math.isinf(output.largest_absolute_change):
        return [f"{verb} in its shape, or in where it is finite"]
    share = (
        f" ({_percent(output.share)} of its largest value, {output.largest_value:.3g})" if output.largest_value else ""
    )
    figures = [f"{output.steps:.3g} step{'' if output.steps == 1 else 's'}"] if output.steps else []
    figures += [f"signal to noise {output.signal_to_noise:.1f} dB", f"cosine {output.cosine:.6f}"]
    if output.top_class_agreement is not None:
        figures.append(f"top class agrees {output.top_class_agreement:.1%}")
    passing = [] if output.passing_atol is None else [f"it passes with --atol {output.passing_atol:.15g}"]
    return [f"{verb} by at most {output.largest_absolute_change:.3g}{share}, {verdict}", ", ".join(figures), *passing]


def _percent(share: float) -> str:
    return f"{float(f'{100 * share:.2g}'):g}%"


def _curve(layers: Sequence[LayerError]) -> str:
    """Lists a few evenly spaced layers, with the jump and the layer before it."""
    jumps = [index for index, layer in enumerate(layers) if layer.is_jump]
    spaced = (number * (len(layers) - 1) // (_LAYERS_SHOWN - 1) for number in range(_LAYERS_SHOWN))
    shown = (layers[index] for index in sorted({*spaced, *jumps, *(max(index - 1, 0) for index in jumps)}))
    return ", ".join(f"{x.error:.2g} at {position(x.location)}{f' ({x.op}, the jump)' * x.is_jump}" for x in shown)


def _effect(effect: FixEffect) -> str:
    where = position(effect.location) + (
        f" from {short_path(effect.location.source)}" if effect.location.source else ""
    )
    fix = f"{where}{f', in {effect.places} places' * (effect.places > 1)} ({effect.message})"
    if effect.share is None:
        return f"{fix} was not measured alone"
    moves = f"moves an output by {_percent(effect.share)} of its largest value" if effect.share else "moves no output"
    moves = "breaks the run or an output" if math.isinf(effect.share) else moves
    return f"{fix} alone {moves}{'' if effect.is_acceptable else ', and is refused'}"
