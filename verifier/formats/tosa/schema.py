"""The facts of the TOSA 1.x flatbuffer schema: its enumerations, and each table's fields in slot order.

tools/compare_with_schema.py compares them with tosa.fbs.
"""

from __future__ import annotations

from .records import NUMBER_CODES, Record, Schema, kinds_of

IDENTIFIER = b"TOSA"
ROOT = "TosaGraph"
ENTRY = "main"
"""The name of the region that Arm's readers start from."""
DATA_ALIGNMENT = 8
RELEASE = (2026, 11)
"""The release of Arm's serialization library whose schema this is."""

# In the order of their numbers, from 1: each operator, with its attribute table and that table's fields.
_OPERATORS: dict[str, tuple[str, list[str]]] = {
    "ARGMAX": ("ArgMaxAttribute", ["axis", "nan_mode"]),
    "AVG_POOL2D": ("AvgPool2dAttribute", ["kernel", "stride", "pad", "acc_type"]),
    "CONV2D": ("Conv2dAttribute", ["pad", "stride", "dilation", "local_bound", "acc_type"]),
    "CONV3D": ("Conv3dAttribute", ["pad", "stride", "dilation", "local_bound", "acc_type"]),
    "DEPTHWISE_CONV2D": ("DepthwiseConv2dAttribute", ["pad", "stride", "dilation", "local_bound", "acc_type"]),
    "FFT2D": ("FFT2dAttribute", ["inverse", "local_bound"]),
    "MATMUL": ("MatMulAttribute", []),
    "MAX_POOL2D": ("MaxPool2dAttribute", ["kernel", "stride", "pad", "nan_mode"]),
    "RFFT2D": ("RFFT2dAttribute", ["local_bound"]),
    "TRANSPOSE_CONV2D": ("TransposeConv2dAttribute", ["out_pad", "stride", "local_bound", "acc_type"]),
    "CLAMP": ("ClampAttribute", ["min_val", "max_val", "nan_mode"]),
    "ERF": ("ErfAttribute", []),
    "SIGMOID": ("SigmoidAttribute", []),
    "TANH": ("TanhAttribute", []),
    "ADD": ("AddAttribute", []),
    "ARITHMETIC_RIGHT_SHIFT": ("ArithmeticRightShiftAttribute", ["round"]),
    "BITWISE_AND": ("BitwiseAndAttribute", []),
    "BITWISE_OR": ("BitwiseOrAttribute", []),
    "BITWISE_XOR": ("BitwiseXorAttribute", []),
    "INTDIV": ("IntDivAttribute", []),
    "LOGICAL_AND": ("LogicalAndAttribute", []),
    "LOGICAL_LEFT_SHIFT": ("LogicalLeftShiftAttribute", []),
    "LOGICAL_RIGHT_SHIFT": ("LogicalRightShiftAttribute", []),
    "LOGICAL_OR": ("LogicalOrAttribute", []),
    "LOGICAL_XOR": ("LogicalXorAttribute", []),
    "MAXIMUM": ("MaximumAttribute", ["nan_mode"]),
    "MINIMUM": ("MinimumAttribute", ["nan_mode"]),
    "MUL": ("MulAttribute", []),
    "POW": ("PowAttribute", []),
    "SUB": ("SubAttribute", []),
    "TABLE": ("TableAttribute", []),
    "ABS": ("AbsAttribute", []),
    "BITWISE_NOT": ("BitwiseNotAttribute", []),
    "CEIL": ("CeilAttribute", []),
    "CLZ": ("ClzAttribute", []),
    "COS": ("CosAttribute", []),
    "EXP": ("ExpAttribute", []),
    "FLOOR": ("FloorAttribute", []),
    "LOG": ("LogAttribute", []),
    "LOGICAL_NOT": ("LogicalNotAttribute", []),
    "NEGATE": ("NegateAttribute", []),
    "RECIPROCAL": ("ReciprocalAttribute", []),
    "RSQRT": ("RsqrtAttribute", []),
    "SIN": ("SinAttribute", []),
    "SELECT": ("SelectAttribute", []),
    "EQUAL": ("EqualAttribute", []),
    "GREATER": ("GreaterAttribute", []),
    "GREATER_EQUAL": ("GreaterEqualAttribute", []),
    "REDUCE_ALL": ("ReduceAllAttribute", ["axis"]),
    "REDUCE_ANY": ("ReduceAnyAttribute", ["axis"]),
    "REDUCE_MAX": ("ReduceMaxAttribute", ["axis", "nan_mode"]),
    "REDUCE_MIN": ("ReduceMinAttribute", ["axis", "nan_mode"]),
    "REDUCE_PRODUCT": ("ReduceProductAttribute", ["axis"]),
    "REDUCE_SUM": ("ReduceSumAttribute", ["axis"]),
    "CONCAT": ("ConcatAttribute", ["axis"]),
    "PAD": ("PadAttribute", []),
    "RESHAPE": ("ReshapeAttribute", []),
    "REVERSE": ("ReverseAttribute", ["axis"]),
    "SLICE": ("SliceAttribute", []),
    "TILE": ("TileAttribute", []),
    "TRANSPOSE": ("TransposeAttribute", ["perms"]),
    "GATHER": ("GatherAttribute", []),
    "SCATTER": ("ScatterAttribute", []),
    "RESIZE": ("ResizeAttribute", ["mode"]),
    "CAST": ("CastAttribute", ["input_unsigned"]),
    "RESCALE": ("RescaleAttribute", ["scale32", "rounding_mode", "per_channel", "input_unsigned", "output_unsigned"]),
    "CONST": ("ConstAttribute", []),
    "IDENTITY": ("IdentityAttribute", []),
    "CUSTOM": ("CustomAttribute", ["operator_name", "domain_name", "implementation_attrs"]),
    "COND_IF": ("CondIfAttribute", ["then_graph", "else_graph"]),
    "WHILE_LOOP": ("WhileLoopAttribute", ["cond_graph", "body_graph"]),
    "VARIABLE": ("VariableAttribute", []),
    "VARIABLE_WRITE": ("VariableWriteAttribute", []),
    "VARIABLE_READ": ("VariableReadAttribute", []),
    "CONST_SHAPE": ("ConstShapeAttribute", []),
    "MATMUL_T_BLOCK_SCALED": ("MatMulTBlockScaledAttribute", ["block_size"]),
    "CAST_FROM_BLOCK_SCALED": ("CastFromBlockScaledAttribute", ["block_size"]),
    "CAST_TO_BLOCK_SCALED": ("CastToBlockScaledAttribute", ["block_size"]),
    "DIM": ("DimAttribute", ["axis"]),
    "CONCAT_SHAPE": ("ConcatShapeAttribute", []),
    "ADD_SHAPE": ("AddShapeAttribute", []),
    "SUB_SHAPE": ("SubShapeAttribute", []),
    "MUL_SHAPE": ("MulShapeAttribute", []),
    "SLICE_SHAPE": ("SliceShapeAttribute", []),
    "EXP2_SHAPE": ("Exp2ShapeAttribute", []),
    "LOG2_CEIL_SHAPE": ("Log2CeilShapeAttribute", []),
    "LOG2_FLOOR_SHAPE": ("Log2FloorShapeAttribute", []),
    "MAX_SHAPE": ("MaxShapeAttribute", []),
    "MIN_SHAPE": ("MinShapeAttribute", []),
    "MOD_SHAPE": ("ModShapeAttribute", []),
    "DIV_CEIL_SHAPE": ("DivCeilShapeAttribute", []),
    "DIV_FLOOR_SHAPE": ("DivFloorShapeAttribute", []),
    "ASSERT_EQUAL_SHAPE": ("AssertEqualShapeAttribute", ["allow_broadcast"]),
    "CONV2D_BLOCK_SCALED": ("Conv2dBlockScaledAttribute", ["block_size"]),
    "MAX_POOL2D_ADAPTIVE": ("MaxPool2dAdaptiveAttribute", ["nan_mode"]),
    "AVG_POOL2D_ADAPTIVE": ("AvgPool2dAdaptiveAttribute", ["acc_type"]),
    "RESHAPE_BLOCK_SCALED": ("ReshapeBlockScaledAttribute", ["block_size"]),
    "ROW_GATHER_BLOCK_SCALED": ("RowGatherBlockScaledAttribute", ["block_size"]),
    "ROW_GATHER": ("RowGatherAttribute", []),
    "MATMUL_T": ("MatMulTAttribute", []),
    "ARGMIN": ("ArgMinAttribute", ["axis", "nan_mode"]),
}

# An attribute has the same kind in every table that holds it.
_ATTRIBUTE_KINDS = {
    "acc_type": "DType",
    "allow_broadcast": "bool",
    "axis": "int32",
    "block_size": "BlockSize",
    "body_graph": "string",
    "cond_graph": "string",
    "dilation": "[int32]",
    "domain_name": "string",
    "else_graph": "string",
    "implementation_attrs": "bytes",
    "input_unsigned": "bool",
    "inverse": "bool",
    "kernel": "[int32]",
    "local_bound": "bool",
    "max_val": "bytes",
    "min_val": "bytes",
    "mode": "ResizeMode",
    "nan_mode": "NanPropagationMode",
    "operator_name": "string",
    "out_pad": "[int32]",
    "output_unsigned": "bool",
    "pad": "[int32]",
    "per_channel": "bool",
    "perms": "[int32]",
    "round": "bool",
    "rounding_mode": "RoundingMode",
    "scale32": "bool",
    "stride": "[int32]",
    "then_graph": "string",
}

_STRUCTURE = {
    "TosaGraph": """version:Version regions:[TosaRegion] software_version:SoftwareVersion
        compatibility:SerializationCompatibility""",
    "Version": "_major:int32 _minor:int32 _patch:int32 _draft:bool",
    "SoftwareVersion": "_major:int32 _minor:int32 _micro:int32 _modifier:string",
    "SerializationCompatibility": "min_reader_version:SoftwareVersion features:uint64",
    "TosaRegion": "name:string blocks:[TosaBasicBlock]",
    "TosaBasicBlock": """name:string operators:[TosaOperator] tensors:[TosaTensor] inputs:[string] outputs:[string]
        shapes:[TosaShape]""",
    "TosaOperator": """op:Op attribute_type:Attribute attribute:union inputs:[string] outputs:[string]
        location:OpLocation""",
    "OpLocation": "text:text",
    "TosaTensor": """name:string shape:[int32] type:DType data:blob variable:bool is_unranked:bool variable_name:string
        offset:uint64 size:uint64 scale_type:DType scale_data:blob block_shape:BlockShape scale_offset:uint64
        scale_size:uint64""",
    "TosaShape": "name:string rank:uint32 data:blob",
}

# Each DType, in the order of their numbers from 1, with its element type in the graph model.
ELEMENTS = {
    "BOOL": "bool", "INT4": "i4", "INT8": "i8", "INT16": "i16", "INT32": "i32", "INT48": "i48", "FP32": "f32",
    "FP16": "f16", "BF16": "bf16", "SHAPE": "index", "FP8E4M3": "fp8e4m3", "FP8E5M2": "fp8e5m2", "FP6E2M3": "fp6e2m3",
    "FP6E3M2": "fp6e3m2", "FP4E2M1": "fp4e2m1", "FP8UE8M0": "fp8ue8m0", "INT64": "i64", "MXINT8": "mxint8",
}  # fmt: skip

DTYPES = {element: dtype for dtype, element in ELEMENTS.items()} | {"f64": "FP64"}
"""By element type. The schema has no FP64; JSON may spell it, so that a graph that needs fixing can be written down."""

ATTRIBUTE_TABLES = {name: table for name, (table, _) in _OPERATORS.items()}
"""By operator."""

TABLES: dict[str, dict[str, str]] = {
    **{table: kinds_of(fields) for table, fields in _STRUCTURE.items()},
    **{table: {field: _ATTRIBUTE_KINDS[field] for field in fields} for table, fields in _OPERATORS.values()},
}
"""The kind of each field."""

ENUMS: dict[str, dict[int, str]] = {
    "Op": dict(enumerate(["UNKNOWN", *ATTRIBUTE_TABLES])),
    "Attribute": dict(enumerate(["NONE", *ATTRIBUTE_TABLES.values()])),
    "DType": dict(enumerate(["UNKNOWN", *ELEMENTS])),
    "NanPropagationMode": dict(enumerate(["UNKNOWN", "PROPAGATE", "IGNORE"])),
    "ResizeMode": dict(enumerate(["UNKNOWN", "NEAREST", "BILINEAR"])),
    "RoundingMode": dict(enumerate(["UNKNOWN", "SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"])),
    "BlockSize": {0: "UNKNOWN", 1: "BLOCK_SIZE_1", 32: "BLOCK_SIZE_32"},
    "BlockShape": {0: "UNKNOWN", 32: "BLOCK_SHAPE_32"},
}

SCHEMA = Schema(TABLES, ENUMS, NUMBER_CODES | dict.fromkeys(ENUMS, "I") | {"Attribute": "B"})

VERSIONS: dict[str, Record] = {
    "1.0": {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False},
    "1.1": {"_major": 1, "_minor": 1, "_patch": 0, "_draft": True},
}
"""The stamp that is written for each version of the specification."""

FEATURE_BITS = {"MXFP": 1, "CAST_INPUT_UNSIGNED": 2}
"""What a file declares that it uses, because an older reader would pass over it and compute something else."""
