format: 1
op: LOGICAL_OR
types:
  - {in_out_t: bool}
