format: 1
op: BITWISE_NOT
types:
  - {in_out_t: [i32, i16, i8]}
