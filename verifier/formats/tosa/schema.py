"""The facts of the TOSA 1.x flatbuffer schema: its enumerations, and each table's fields in slot order."""

from __future__ import annotations

from .records import Schema

IDENTIFIER = b"TOSA"
ROOT = "TosaGraph"

# In the order of their numbers, from 1: each operator, the stem of its attribute table's name, and that table's fields.
_OPERATORS = """
    ARGMAX ArgMax axis nan_mode; AVG_POOL2D AvgPool2d kernel stride pad acc_type;
    CONV2D Conv2d pad stride dilation local_bound acc_type; CONV3D Conv3d pad stride dilation local_bound acc_type;
    DEPTHWISE_CONV2D DepthwiseConv2d pad stride dilation local_bound acc_type; FFT2D FFT2d inverse local_bound;
    MATMUL MatMul; MAX_POOL2D MaxPool2d kernel stride pad nan_mode; RFFT2D RFFT2d local_bound;
    TRANSPOSE_CONV2D TransposeConv2d out_pad stride local_bound acc_type;
    CLAMP Clamp min_val max_val nan_mode; ERF Erf; SIGMOID Sigmoid; TANH Tanh;
    ADD Add; ARITHMETIC_RIGHT_SHIFT ArithmeticRightShift round; BITWISE_AND BitwiseAnd; BITWISE_OR BitwiseOr;
    BITWISE_XOR BitwiseXor; INTDIV IntDiv; LOGICAL_AND LogicalAnd; LOGICAL_LEFT_SHIFT LogicalLeftShift;
    LOGICAL_RIGHT_SHIFT LogicalRightShift; LOGICAL_OR LogicalOr; LOGICAL_XOR LogicalXor;
    MAXIMUM Maximum nan_mode; MINIMUM Minimum nan_mode; MUL Mul; POW Pow; SUB Sub; TABLE Table;
    ABS Abs; BITWISE_NOT BitwiseNot; CEIL Ceil; CLZ Clz; COS Cos; EXP Exp; FLOOR Floor; LOG Log;
    LOGICAL_NOT LogicalNot; NEGATE Negate; RECIPROCAL Reciprocal; RSQRT Rsqrt; SIN Sin;
    SELECT Select; EQUAL Equal; GREATER Greater; GREATER_EQUAL GreaterEqual;
    REDUCE_ALL ReduceAll axis; REDUCE_ANY ReduceAny axis; REDUCE_MAX ReduceMax axis nan_mode;
    REDUCE_MIN ReduceMin axis nan_mode; REDUCE_PRODUCT ReduceProduct axis; REDUCE_SUM ReduceSum axis;
    CONCAT Concat axis; PAD Pad; RESHAPE Reshape; REVERSE Reverse axis; SLICE Slice; TILE Tile;
    TRANSPOSE Transpose perms; GATHER Gather; SCATTER Scatter; RESIZE Resize mode; CAST Cast input_unsigned;
    RESCALE Rescale scale32 rounding_mode per_channel input_unsigned output_unsigned;
    CONST Const; IDENTITY Identity; CUSTOM Custom operator_name domain_name implementation_attrs;
    COND_IF CondIf then_graph else_graph; WHILE_LOOP WhileLoop cond_graph body_graph;
    VARIABLE Variable; VARIABLE_WRITE VariableWrite; VARIABLE_READ VariableRead; CONST_SHAPE ConstShape;
    MATMUL_T_BLOCK_SCALED MatMulTBlockScaled block_size; CAST_FROM_BLOCK_SCALED CastFromBlockScaled block_size;
    CAST_TO_BLOCK_SCALED CastToBlockScaled block_size; DIM Dim axis; CONCAT_SHAPE ConcatShape; ADD_SHAPE AddShape;
    SUB_SHAPE SubShape; MUL_SHAPE MulShape; SLICE_SHAPE SliceShape; EXP2_SHAPE Exp2Shape;
    LOG2_CEIL_SHAPE Log2CeilShape; LOG2_FLOOR_SHAPE Log2FloorShape; MAX_SHAPE MaxShape; MIN_SHAPE MinShape;
    MOD_SHAPE ModShape; DIV_CEIL_SHAPE DivCeilShape; DIV_FLOOR_SHAPE DivFloorShape;
    ASSERT_EQUAL_SHAPE AssertEqualShape allow_broadcast; CONV2D_BLOCK_SCALED Conv2dBlockScaled block_size;
    MAX_POOL2D_ADAPTIVE MaxPool2dAdaptive nan_mode; AVG_POOL2D_ADAPTIVE AvgPool2dAdaptive acc_type;
    RESHAPE_BLOCK_SCALED ReshapeBlockScaled block_size; ROW_GATHER_BLOCK_SCALED RowGatherBlockScaled block_size;
    ROW_GATHER RowGather; MATMUL_T MatMulT; ARGMIN ArgMin axis nan_mode
"""

# An attribute has the same kind in every table that holds it.
_ATTRIBUTES_BY_KIND = {
    "bool": "allow_broadcast input_unsigned inverse local_bound output_unsigned per_channel round scale32",
    "int32": "axis",
    "[int32]": "dilation kernel out_pad pad perms stride",
    "bytes": "implementation_attrs max_val min_val",
    "string": "body_graph cond_graph domain_name else_graph operator_name then_graph",
    "BlockSize": "block_size",
    "DType": "acc_type",
    "NanPropagationMode": "nan_mode",
    "ResizeMode": "mode",
    "RoundingMode": "rounding_mode",
}

_STRUCTURE = {
    "TosaGraph": "version:Version regions:[TosaRegion] software_version:SoftwareVersion compatibility:Compatibility",
    "Version": "_major:int32 _minor:int32 _patch:int32 _draft:bool",
    "SoftwareVersion": "_major:int32 _minor:int32 _micro:int32 _modifier:string",
    "Compatibility": "min_reader_version:SoftwareVersion features:uint64",
    "TosaRegion": "name:string blocks:[TosaBasicBlock]",
    "TosaBasicBlock": """name:string operators:[TosaOperator] tensors:[TosaTensor] inputs:[string] outputs:[string]
        shapes:[TosaShape]""",
    "TosaOperator": "op:Op attribute_type:Attribute attribute:union inputs:[string] outputs:[string] location:Location",
    "Location": "text:text",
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

_operators = [entry.split() for entry in _OPERATORS.split(";")]
_kinds = {name: kind for kind, names in _ATTRIBUTES_BY_KIND.items() for name in names.split()}

ATTRIBUTE_TABLES = {name: f"{stem}Attribute" for name, stem, *_ in _operators}
"""By operator."""

TABLES: dict[str, dict[str, str]] = {
    **{table: dict(field.split(":") for field in fields.split()) for table, fields in _STRUCTURE.items()},
    **{ATTRIBUTE_TABLES[name]: {field: _kinds[field] for field in fields} for name, _, *fields in _operators},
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

SCALAR_CODES = {"bool": "?", "int32": "i", "uint32": "I", "uint64": "Q", **dict.fromkeys(ENUMS, "I"), "Attribute": "B"}
"""The `struct` code of each kind that a table holds inline. Any other kind is a 32-bit offset to the value."""

DATA_ALIGNMENT = 8

SCHEMA = Schema(TABLES, ENUMS, SCALAR_CODES)
