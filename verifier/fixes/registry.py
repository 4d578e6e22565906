"""Every pass, in the order in which it runs."""

from __future__ import annotations

from collections.abc import Iterable

from ..diagnostics.findings import Checked, Finding
from ..rulebook.fix_rules import Safety
from .context import OLDER_VERSION, FixContext
from .passes import (
    dead_code,
    declared,
    float_edges,
    folding,
    isolate,
    layout,
    narrow_components,
    narrow_safe,
    quantization,
    static_shapes,
    version,
    waste,
    wrappers,
)
from .passes.upgrade import upgrade
from .plans import Pass, Proposal


def _fold_quantizing_casts(context: FixContext, safety: Safety) -> Iterable[Proposal]:
    # This pass alone needs numpy.
    from .passes.quantize_constants import fold_quantizing_casts

    return fold_quantizing_casts(context, safety)


def _is_of_quantizing_cast(finding: Finding, checked: Checked) -> bool:
    return finding.operator is not None and finding.operator.name == "quant.qcast"


UPGRADE = Pass(upgrade, OLDER_VERSION)
AFTER_UPGRADE = (declared.WITH_UPGRADE, isolate.REGIONS)
"""The older version let control flow read outer values."""
AFTER_PINNING = (folding.SHAPE_ARITHMETIC, declared.WITH_PINNING, dead_code.FOREIGN_OPERATORS)

WHILE_INVALID = (declared.FOR_INVALID,)
WHILE_VALID = (
    layout.ANEW,
    layout.RETURNED_INPUTS,
    static_shapes.FROM_INPUTS,
    dead_code.OPERATORS,
    dead_code.EMPTY_INPUTS,
    float_edges.CONVERSIONS,
    # Before a device's fix cuts one of these into pieces.
    waste.TRANSPOSES,
    declared.FOR_UNSUPPORTED,
    wrappers.AT_EDGES,
    *narrow_safe.CHAINS,
    Pass(_fold_quantizing_casts, "operator/foreign", _is_of_quantizing_cast),
    quantization.QUANTIZED,
    quantization.UNSIGNED,
    folding.REFUSED,
    # After the folds, since a constant is repeated inside a region, while anything else becomes an input.
    isolate.REGIONS,
    *narrow_components.COMPONENTS,
    version.OLDER,
    waste.CONSTANTS,
)
