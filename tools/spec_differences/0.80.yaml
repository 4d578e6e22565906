# The rules describe TOSA 0.80 as MLIR writes it in LLVM 17 to 20, so most differences are of spelling.
- why: An attribute that names an element type is a type variable, so the type rows say which values it may have.
  differences:
    "enum acc_size *": 3
    "enum var *": 7
    "VARIABLE* in the rows: the XML has nothing; the rules have it": 3
- why: MLIR has no shape_t. Shapes are computed as tensors of i32, which these operators have a row for.
  differences:
    "* row *=shape: the XML has no need; the rules have nothing": 7
    "DIM output type: the XML has shape; the rules have i32": 1
    "DIM output rank: the XML has 1; the rules have 0": 1
- why: MLIR writes index_t as i32 in a tensor, and as i64 in an attribute.
  differences:
    "* indices type: the XML has index; the rules have a variable": 2
    "* indices in the rows: the XML has nothing; the rules have it": 2
    "* type: the XML has index; the rules have shape": 3
- why: MLIR writes these numbers in a wider type. The checks zero-point-range, shift-range and multiplier-type bound them.
  differences:
    "*_zp type: the XML has that of *; the rules have i32": 18
    "* shift type: the XML has i8; the rules have i32": 2
    "RESCALE multiplier type: the XML has a variable; the rules have i32": 1
- why: MLIR has these as attributes, also in Main Training. The checks on a resize hold its numbers far inside i32.
  differences:
    "* argument *: the XML has input(MT)|attribute(BI,MI); the rules have attribute": 3
    "RESHAPE argument shape: the XML has input; the rules have attribute": 1
    "RESHAPE order of inputs: *": 1
    "RESIZE argument *: the XML has input; the rules have attribute": 3
    "RESIZE * type: the XML has shape; the rules have i32": 3
    "RESIZE order of inputs: *": 1
    "TILE argument multiples: the XML has input; the rules have attribute": 1
    "TILE order of inputs: *": 1
- why: MLIR has these attributes as inputs, which must therefore be constants.
  differences:
    "PAD argument pad_const: the XML has attribute; the rules have input": 1
    "PAD pad_const constant: *": 1
    "PAD order of inputs: *": 1
    "TABLE argument table: the XML has input(MT)|attribute(BI,MI); the rules have input": 1
    "TABLE table constant: the XML has never; the rules have unless MT": 1
    "TABLE order of inputs: *": 1
    "TRANSPOSE argument perms: the XML has attribute; the rules have input": 1
    "TRANSPOSE perms type: the XML has i32; the rules have integers": 1
    "TRANSPOSE perms constant: *": 1
    "TRANSPOSE order of inputs: *": 1
    "CONST output constant: the XML has never; the rules have always": 1
- why: MLIR writes the padding as a tensor of i32 or i64. The introduction says that values of shape_t are constants.
  differences:
    "PAD padding type: the XML has shape; the rules have integers": 1
    "PAD padding constant: *": 1
- why: Without pad_const, MLIR pads with this zero point.
  differences:
    "PAD argument input_zp: the XML has nothing; the rules have attribute": 1
- why: MLIR writes a pair of bounds for integers and another for floats.
  differences:
    "CLAMP argument m*_val: the XML has attribute; the rules have nothing": 2
    "CLAMP argument m*: the XML has nothing; the rules have attribute": 4
- why: An unsigned element type is MLIR's way to set input_unsigned or output_unsigned.
  differences:
    "CONST row values=ui*: the XML has nothing; the rules have no need": 2
    "RESCALE row *=ui*: the XML has nothing; the rules have no need": 18
- why: These arguments have the names that MLIR and TOSA 1.0 give them.
  differences:
    "AVG_POOL2D argument acc_*": 2
    "CUSTOM argument operator*": 2
    "CUSTOM argument domain*": 2
    "REVERSE argument input*": 2
    "RFFT2D argument input*": 2
    "TABLE argument input*": 2
    "VARIABLE* argument uid: the XML has attribute; the rules have nothing": 3
    "VARIABLE* argument name: the XML has nothing; the rules have attribute": 3
- why: LLVM 20 is on its way to TOSA 1.0, and writes these as 1.0 does.
  differences:
    "operator CONST_SHAPE: the XML has nothing; the rules have it": 1
    "* argument acc_type: the XML has nothing; the rules have attribute": 5
    "* argument *_input: the XML has nothing; the rules have input": 2
- why: LLVM 19 has this attribute of TOSA 1.0, which bears only on accuracy.
  differences:
    "RFFT2D argument local_bound: the XML has nothing; the rules have attribute": 1
- why: >-
    The introduction has scalars, and has a RESHAPE prepare a tensor for broadcasting. The pseudocode of both operators
    takes rank 0, exporters write it, and TOSA 1.0's tables allow it.
  differences:
    "COND_IF condition rank: the XML has 1 or more; the rules have 0 or more": 1
    "RESHAPE * rank: the XML has 1 or more; the rules have 0 or more": 2
- why: The pseudocode calls these sizes IH and IW.
  differences:
    "DEPTHWISE_CONV2D input shape: the XML has [N,H,W,C]; the rules have [N,IH,IW,C]": 1
- why: A size that is an expression has a name in the signature, and a check that says what it must be.
  differences:
    "DEPTHWISE_CONV2D output shape: the XML has [N,OH,OW,C*M]; the rules have [N,OH,OW,OC]": 1
    "RFFT2D output_* shape: the XML has [N,H,W/2+1]; the rules have [N,H,OW]": 2
- why: A check holds these shapes against the input's or the values', with a message of its own.
  differences:
    "CONST output shape: the XML has that of values; the rules have any": 1
    "PAD padding rank: *; the rules have 0 or more": 1
    "RESCALE * shape: the XML has [NC]; the rules have any": 2
    "* shape: the XML has [rank(*; the rules have any": 5
    "TRANSPOSE perms shape: the XML has [rank(shape1)]; the rules have [LENGTH]": 1
- why: The introduction bounds every tensor's size by MAX_LOG2_SIZE.
  differences:
    "VARIABLE limit on *: the XML has nothing; the rules have MAX_LOG2_SIZE": 1
- why: >-
    LLVM 20 writes `nan_mode` in graphs that are otherwise 0.80. The rules describe it, so that a run and the upgrade
    honour it, and a check refuses IGNORE.
  differences:
    "enum nan_mode *: the XML has nothing; the rules have no need": 2
    "* argument nan_mode: the XML has nothing; the rules have attribute": 7
