format: 1
op: REDUCE_ALL
types:
  - {in_out_t: bool}
