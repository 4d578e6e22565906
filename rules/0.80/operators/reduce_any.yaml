format: 1
op: REDUCE_ANY
types:
  - {in_out_t: bool}
