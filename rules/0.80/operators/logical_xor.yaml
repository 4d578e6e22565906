format: 1
op: LOGICAL_XOR
types:
  - {in_out_t: bool}
