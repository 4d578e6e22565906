format: 1
types:
  - {in_out_t: [i32, i16, i8]}
