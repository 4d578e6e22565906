"""The numbers by which the builtin and quant dialects say what kind of attribute or type follows.

The classes are no `IntEnum`s, which take long to create.
"""


class AttributeCode:
    ARRAY = 0
    DICTIONARY = 1
    STRING = 2
    TYPED_STRING = 3
    SYMBOL = 4
    NESTED_SYMBOL = 5
    TYPE = 6
    UNIT = 7
    INTEGER = 8
    FLOAT = 9
    CALL_SITE_LOCATION = 10
    FILE_LOCATION = 11
    FUSED_LOCATION = 12
    FUSED_LOCATION_WITH_METADATA = 13
    NAME_LOCATION = 14
    UNKNOWN_LOCATION = 15
    DENSE_RESOURCE = 16
    DENSE_ARRAY = 17
    DENSE = 18
    DENSE_STRINGS = 19
    SPARSE = 20
    DISTINCT = 21
    RANGE_LOCATION = 22
    AFFINE_MAP = 23
    INTEGER_SET = 24
    STRIDED_LAYOUT = 25


class TypeCode:
    """The types that have parameters."""

    INTEGER = 0
    FUNCTION = 2
    COMPLEX = 9
    MEMREF = 10
    MEMREF_WITH_SPACE = 11
    TENSOR = 13
    TENSOR_WITH_ENCODING = 14
    TUPLE = 15
    UNRANKED_MEMREF = 16
    UNRANKED_MEMREF_WITH_SPACE = 17
    UNRANKED_TENSOR = 18
    VECTOR = 19
    SCALABLE_VECTOR = 20


PLAIN_TYPES = {
    1: "index", 3: "bf16", 4: "f16", 5: "f32", 6: "f64", 7: "f80", 8: "f128", 12: "none", 21: "tf32",
    22: "f8E5M2", 23: "f8E4M3", 24: "f8E4M3FN", 25: "f8E5M2FNUZ", 26: "f8E4M3FNUZ", 27: "f8E4M3B11FNUZ",
    28: "f8E3M4", 29: "f4E2M1FN", 30: "f6E2M3FN", 31: "f6E3M2FN", 32: "f8E8M0FNU", 33: "token", 35: "mxi8",
}  # fmt: skip


class QuantCode:
    ANY = 1
    ANY_WITH_EXPRESSED = 2
    CALIBRATED = 3
    UNIFORM = 4
    PER_AXIS = 5
    SUB_CHANNEL = 6
