"""Lists the order of each operation's properties in each release of LLVM.

Bytecode stores an operation's properties with no names, in an order that was fixed when its writer was compiled.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....graph.constants import Constant
from ....graph.model import Scalar

# What each release changed. Operators are TOSA's unless they have a dot, and one that is never listed has no
# properties. A `?` marks a property that may be absent, which is encoded otherwise than one that must be there.
_CHANGES = {
    17: {
        "builtin.module": "sym_name? sym_visibility?",
        "func.func": "arg_attrs? function_type res_attrs? sym_name sym_visibility?",
        "func.call": "callee",
        "arith.constant": "value",
        "apply_scale": "double_round",
        "argmax concat reverse reduce_all reduce_any reduce_max reduce_min reduce_prod reduce_sum": "axis",
        "arithmetic_right_shift": "round",
        "avg_pool2d": "acc_type kernel pad quantization_info? stride",
        "clamp": "max_fp max_int min_fp min_int",
        "const": "value",
        "conv2d conv3d depthwise_conv2d": "dilation pad quantization_info? stride",
        "custom": "config identifier implementation_attrs",
        "fft2d": "inverse",
        "fully_connected matmul negate pad": "quantization_info?",
        "max_pool2d": "kernel pad stride",
        "mul": "shift",
        "rescale": "double_round input_zp multiplier output_zp per_channel scale32 shift",
        "reshape": "new_shape",
        "resize": "border mode offset scale",
        "slice": "size start",
        "tile": "multiples",
        "transpose_conv2d": "out_pad out_shape quantization_info? stride",
    },
    19: {
        "conv2d conv3d depthwise_conv2d": "dilation local_bound? pad quantization_info? stride",
        "custom": "domain_name implementation_attrs operator_name",
        "fft2d": "inverse local_bound?",
        "rfft2d": "local_bound?",
        "transpose_conv2d": "local_bound? out_pad out_shape quantization_info? stride",
        "variable": "initial_value? name type",
        "tosa.variable.read tosa.variable.write": "name",
    },
    20: {
        "func.func": "arg_attrs? function_type no_inline? res_attrs? sym_name sym_visibility?",
        "func.call": "callee no_inline?",
        "argmax reduce_max reduce_min": "axis nan_mode?",
        "clamp": "max_fp max_int min_fp min_int nan_mode?",
        "const_shape": "value",
        "conv2d conv3d depthwise_conv2d": "acc_type dilation local_bound? pad quantization_info? stride",
        "max_pool2d": "kernel nan_mode? pad stride",
        "maximum minimum": "nan_mode?",
        "mul tile": "",
        "rescale": (
            "double_round input_unsigned? input_zp multiplier output_unsigned? output_zp per_channel scale32 shift"
        ),
        "transpose_conv2d": "acc_type local_bound? out_pad out_shape quantization_info? stride",
    },
    21: {
        "func.call": "arg_attrs? callee no_inline? res_attrs?",
        "apply_scale": "rounding_mode",
        "avg_pool2d": "acc_type kernel pad stride",
        "clamp": "max_val min_val nan_mode?",
        "const const_shape": "values",
        "conv2d conv3d depthwise_conv2d": "acc_type dilation local_bound? pad stride",
        "matmul negate pad reshape slice": "",
        "reduce_product": "axis",
        "rescale": "input_unsigned output_unsigned per_channel rounding_mode scale32",
        "resize": "mode",
        "transpose": "perms",
        "transpose_conv2d": "acc_type local_bound? out_pad stride",
        "variable": "initial_value? name type var_shape",
        "variable_read variable_write": "name",
    },
    22: {
        "cast_from_block_scaled cast_to_block_scaled matmul_t_block_scaled": "block_size",
        "dim": "axis",
        "variable": "initial_value? sym_name type var_shape",
    },
    23: {
        "assert_equal_shape": "allow_broadcast",
        "conv2d_block_scaled": "block_size",
    },
    24: {
        "builtin.module": "sym_name? sym_visibility? dlti?",
        "func.func": "arg_attrs? function_type no_inline? res_attrs? sym_name sym_visibility? dlti?",
        "argmin": "axis nan_mode?",
        "avg_pool2d_adaptive": "acc_type",
        "cast": "input_unsigned?",
        "max_pool2d_adaptive": "nan_mode?",
        "reshape_block_scaled row_gather_block_scaled": "block_size",
        "variable": "initial_value? sym_name sym_visibility? type var_shape",
    },
}
# The operators of other dialects that a fix can lower, with each layout that a release has given them. The last one
# that fits counts. Each `_` is a number that spells the lengths of the operands' groups, which are not needed.
_FOREIGN = {
    r"arith\.(addf|subf|mulf|divf|truncf)": ("fastmath?", "roundingmode?", "fastmath? roundingmode?"),
    r"arith\.(negf|extf|(max|min)(imum|num)?f)|math\.\w+": ("fastmath?",),
    r"arith\.(addi|subi|muli|shli|trunci)": ("overflowFlags?",),
    r"arith\.(divsi|shrsi|shrui)": ("isExact?",),
    r"arith\.(extui|uitofp)": ("nonNeg?",),
    r"arith\.cmp[if]": ("predicate", "fastmath? predicate"),
    r"tensor\.extract_slice": ("static_offsets static_sizes static_strides _ _ _",),
    r"tensor\.insert_slice": ("static_offsets static_sizes static_strides _ _ _ _",),
    r"tensor\.(collapse|expand)_shape": ("reassociation", "reassociation static_output_shape"),
    r"tensor\.concat": ("dim",),
    r"linalg\.fill": ("_ _ _",),
    r"linalg\.(batch_)?matmul(_transpose_[ab])?": ("_ _ _", "cast? _ _ _", "cast? indexing_maps? _ _ _"),
    r"torch\.(constant\.(bool|float|int|str)|vtensor\.literal)": ("value",),
    r"tfl\.no_value": ("value?",),
    r"tfl\.pseudo_sparse_const": ("compressed_data s_param value",),
    r"tfl\.pseudo_sparse_qconst": ("compressed_data qtype s_param value",),
}
# The releases whose layouts were taken from the release itself. The others come from development snapshots.
_EXACT = (17, 19, 20, 21, 22)

# The Python type of each property's value, which tells apart two layouts of one length.
_KINDS = {
    name: kind
    for kind, names in (
        (bool, "allow_broadcast double_round input_unsigned inverse local_bound no_inline output_unsigned"),
        (bool, "per_channel round scale32"),
        (Scalar, "axis input_zp max_fp max_int min_fp min_int output_zp"),
        (Scalar, "dim predicate roundingmode"),
        (tuple, "border dilation kernel multiples multiplier new_shape offset out_pad out_shape pad perms scale"),
        (tuple, "size start static_offsets static_sizes static_strides stride"),
        (str, "acc_type block_size callee mode name nan_mode rounding_mode sym_name sym_visibility"),
        (Constant, "compressed_data values var_shape"),
    )
    for name in names.split()
}
_PRODUCER = re.compile(r"MLIR([0-9]{1,4})\.([0-9]+\.[0-9]+)(.*)")


class Property(NamedTuple):
    name: str
    is_optional: bool

    def accepts(self, value: object) -> bool:
        return isinstance(value, _KINDS.get(self.name, object))


Layout = tuple[Property, ...]


def _full_names(operators: str) -> list[str]:
    return [name if "." in name else f"tosa.{name}" for name in operators.split()]


def has_layouts(operation: str) -> bool:
    """Says whether the reader needs an operation's properties, and so must refuse an unknown layout."""
    return operation.startswith("tosa.") or operation in _CHANGES[min(_CHANGES)]


def possible_releases(producer: str) -> Sequence[int]:
    """Lists the releases whose layouts a producer may have used, oldest first.

    A snapshot such as `MLIR21.0.0git` was built at some time between two releases, so each of its operators may be
    in the layout of either. The same goes for a release that has no exact table.
    """
    match = _PRODUCER.fullmatch(producer)
    if not match or not min(_CHANGES) <= (major := int(match[1])) <= max(_CHANGES):
        return ()
    if major in _EXACT and match[2] != "0.0" and "git" not in match[3]:
        return (major,)
    first = max((release for release in _EXACT if release < major), default=major)
    last = min((release for release in _EXACT if release >= major), default=max(_CHANGES))
    return [release for release in _CHANGES if first <= release <= last]


def layouts(operation: str, releases: Sequence[int]) -> list[Layout]:
    """Lists the distinct layouts that an operation has in those releases, oldest first."""
    found, written = [], ""
    for release, changes in _CHANGES.items():
        written = next((names for operators, names in changes.items() if operation in _full_names(operators)), written)
        if release in releases and written not in found:
            found.append(written)
    if releases and not has_layouts(operation):
        found = [names for pattern, listed in _FOREIGN.items() if re.fullmatch(pattern, operation) for names in listed]
    return [tuple(Property(name.rstrip("?"), name.endswith("?")) for name in names.split()) for names in found]
