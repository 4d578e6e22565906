format: 1
op: ARITHMETIC_RIGHT_SHIFT
types:
  - {in_out_t: [i32, i16, i8]}
