"""The facts of ExecuTorch's flatbuffer schema (schema/program.fbs): each table's fields, in the order of their slots.

Fields that no check needs are listed too, because reading them shows whether a file is damaged. Such a field is given
any type of the right width.
"""

from __future__ import annotations

from ..tosa.records import Schema

IDENTIFIER = b"ET12"
ROOT = "Program"

_TABLES = {
    "Program": """version:uint32 execution_plan:[ExecutionPlan] constant_buffer:[Bytes] backend_delegate_data:[Bytes]
        segments:[DataSegment] constant_segment:SubsegmentOffsets mutable_data_segments:[SubsegmentOffsets]
        named_data:[NamedData]""",
    "Bytes": "data:blob",
    "DataSegment": "offset:uint64 size:uint64",
    "SubsegmentOffsets": "segment_index:uint32 offsets:[uint64]",
    "NamedData": "key:text segment_index:uint32",
    "ExecutionPlan": """name:string container_meta_type:ContainerMetadata values:[EValue] inputs:[int32]
        outputs:[int32] chains:[Chain] operators:[Operator] delegates:[BackendDelegate]
        non_const_buffer_sizes:[uint64]""",
    "ContainerMetadata": "encoded_inp_str:text encoded_out_str:text",
    "EValue": "val_type:KernelTypes val:union",
    "Tensor": """scalar_type:byte storage_offset:int32 sizes:[int32] dim_order:blob requires_grad:byte
        data_buffer_idx:uint32 allocation_info:AllocationDetails layout:byte shape_dynamism:byte
        extra_tensor_info:ExtraTensorInfo""",
    "AllocationDetails": "memory_id:uint32 memory_offset_low:uint32 memory_offset_high:uint32",
    "ExtraTensorInfo": "mutable_data_segments_idx:uint64 fully_qualified_name:text",
    "Int": "int_val:int64",
    "Bool": "bool_val:byte",
    "Double": "double_val:double",
    "String": "string_val:text",
    "IntList": "items:[uint64]",
    "DoubleList": "items:[uint64]",
    "BoolList": "items:blob",
    "TensorList": "items:[int32]",
    "OptionalTensorList": "items:[int32]",
    "Chain": "inputs:[int32] outputs:[int32] instructions:[Instruction]",
    "Instruction": "instr_args_type:InstructionArguments instr_args:union",
    "KernelCall": "op_index:int32 args:[int32]",
    "DelegateCall": "delegate_index:int32 args:[int32]",
    "MoveCall": "move_from:int32 move_to:int32",
    "JumpFalseCall": "cond_value_index:int32 destination_instruction:int32",
    "FreeCall": "value_index:int32",
    "Operator": "name:string overload:string",
    "BackendDelegate": "id:string processed:BackendDelegateDataReference compile_specs:[CompileSpec]",
    "BackendDelegateDataReference": "location:DataLocation index:uint32",
    "CompileSpec": "key:string value:blob",
}

_ENUMS = {
    "KernelTypes": "NONE Null Int Bool Double Tensor String IntList DoubleList BoolList TensorList OptionalTensorList",
    "InstructionArguments": "NONE KernelCall DelegateCall MoveCall JumpFalseCall FreeCall",
    "DataLocation": "INLINE SEGMENT",
}

# The element type of each ScalarType that has one in the graph model.
ELEMENTS = {
    0: "ui8", 1: "i8", 2: "i16", 3: "i32", 4: "i64", 5: "f16", 6: "f32", 7: "f64", 11: "bool", 15: "bf16",
    23: "fp8e5m2", 24: "fp8e4m3", 27: "ui16", 28: "ui32", 29: "ui64",
}  # fmt: skip

SCHEMA = Schema.parse(_TABLES, _ENUMS)
