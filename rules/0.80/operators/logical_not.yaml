format: 1
op: LOGICAL_NOT
types:
  - {in_out_t: bool}
