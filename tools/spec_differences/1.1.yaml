- why: An attribute that names an element type is a type variable, so the type rows say which values it may have.
  differences:
    "enum acc_type *": 5
    "enum var *": 7
- why: A size that is an expression has a name in the signature, and a check that says what it must be.
  differences:
    "DEPTHWISE_CONV2D output shape: the XML has [N,OH,OW,C*M]; the rules have [N,OH,OW,OC]": 1
    "RFFT2D output_* shape: the XML has [N,H,W/2+1]; the rules have [N,H,OW]": 2
    "ROW_GATHER output shape: the XML has [N,W*row_count,C]; the rules have [N,OW,C]": 1
    "*_BLOCK_SCALED *_scale shape: the XML has [*/block_size]; the rules have [*,BLOCKS]": 4
- why: A check holds these lengths against the rank, with a message of its own.
  differences:
    "PAD padding shape: *; the rules have any": 1
    "RESHAPE shape shape: *; the rules have any": 1
    "RESHAPE_BLOCK_SCALED new_value_shape shape: *; the rules have any": 1
    "SLICE * shape: the XML has [rank(shape1)]; the rules have any": 2
    "TILE multiples shape: *; the rules have any": 1
    "TRANSPOSE perms shape: *; the rules have any": 1
- why: The check const/output-shape says so.
  differences:
    "CONST output shape: the XML has that of values; the rules have any": 1
- why: Files write the values as a tensor of index; const_shape/length checks its rank.
  differences:
    "CONST_SHAPE values type: the XML has shape; the rules have index": 1
    "CONST_SHAPE values rank: the XML has 1; the rules have 0 or more": 1
- why: The multiplier's type is given in the argument's description, and not in the rows.
  differences:
    "RESCALE multiplier in the rows: the XML has nothing; the rules have it": 1
- why: The introduction bounds every tensor_size_t by MAX_LOG2_SIZE.
  differences:
    "CONST_SHAPE limit on *: the XML has nothing; the rules have MAX_LOG2_SIZE": 1
    "VARIABLE limit on *: the XML has nothing; the rules have MAX_LOG2_SIZE": 1
    "*_SHAPE limit on *result*: the XML has nothing; the rules have MAX_LOG2_SIZE": 3
- why: The block shape is part of an element type's name.
  differences:
    "enum block_shape BLOCK_SHAPE_32: the XML has EXT-MX-COMMON; the rules have nothing": 1
- why: The check zero-point-type ties each zero point's type to its tensor's.
  differences:
    "*_zp type: the XML has a variable; the rules have any": 8
    "*_zp in the rows: the XML has it; the rules have nothing": 8
- why: The lengths of shapes are in the pseudocode and the descriptions.
  differences:
    "*_SHAPE * shape: the XML has any; the rules have [length]": 34
    "DIM output shape: the XML has any; the rules have [1]": 1

# Where the draft contradicts itself.
- why: Rows that need no extension can only be used with this block size.
  differences:
    "enum block_size BLOCK_SIZE_1: the XML has EXT-MX-COMMON; the rules have no need": 1
- why: >-
    Shape operators take only compile-time constants, so none could read another's output, or DIM a graph's input.
    The introduction has every shape resolve at compile time.
  differences:
    "*_SHAPE output constant: the XML has never; the rules have always": 13
    "DIM output constant: the XML has never; the rules have always": 1
    "DIM input1 constant: the XML has always; the rules have never": 1
- why: Every other row of DIM needs EXT-SHAPE.
  differences:
    "DIM row input1=bs32_*; the rules have * and EXT-SHAPE and PRO-FP": 6
- why: The descriptions and the pseudocode give these tensors three dimensions.
  differences:
    "ROW_GATHER_BLOCK_SCALED * rank: the XML has 4; the rules have 3": 4
    "ROW_GATHER_BLOCK_SCALED * shape: the XML has any; the rules have [N,*]": 4

# Where the conformance generator is newer than the XML.
- why: The generator and the serialization schema have ARGMIN.
  differences:
    "operator ARGMIN: the XML has nothing; the rules have it": 1
    "extension EXT-ARGMIN: the XML has nothing; the rules have PRO-FP or PRO-INT": 1
- why: The generator's matrix products broadcast any number of batch dimensions.
  differences:
    "MATMUL* rank: the XML has 3; the rules have 2 or more": 6
    "MATMUL* shape: the XML has [*]; the rules have any": 6
- why: The generator gathers and scatters block-scaled tensors.
  differences:
    "GATHER row values=bs32_*: the XML has nothing; *": 12
    "SCATTER row values_in=bs32_*: the XML has nothing; *": 12
- why: The generator's mixed convolutions also give bf16, and accumulate f16 in f16.
  differences:
    "CONV2D row * bias=bf16 *: the XML has nothing; *": 161
    "CONV2D row * bias=f16 acc_type=f16: the XML has nothing; *": 78
    "CONV3D row * bias=bf16 *: the XML has nothing; *": 161
    "CONV3D row * bias=f16 acc_type=f16: the XML has nothing; *": 78
    "TRANSPOSE_CONV2D row * bias=bf16 *: the XML has nothing; *": 161
    "TRANSPOSE_CONV2D row * bias=f16 acc_type=f16: the XML has nothing; *": 78
