- why: An attribute that names an element type is a type variable, so the type rows say which values it may have.
  differences:
    "enum acc_type *": 4
    "enum var *": 7
- why: A size that is an expression has a name in the signature, and a check that says what it must be.
  differences:
    "DEPTHWISE_CONV2D output shape: the XML has [N,OH,OW,C*M]; the rules have [N,OH,OW,OC]": 1
    "RFFT2D output_* shape: the XML has [N,H,W/2+1]; the rules have [N,H,OW]": 2
- why: A check holds these lengths against the rank, with a message of its own.
  differences:
    "PAD padding shape: *; the rules have any": 1
    "RESHAPE shape shape: *; the rules have any": 1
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
