format: 1
op: BITWISE_XOR
types:
  - {in_out_t: [i32, i16, i8]}
