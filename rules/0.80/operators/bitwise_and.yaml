format: 1
op: BITWISE_AND
types:
  - {in_out_t: [i32, i16, i8]}
