format: 1
op: LOGICAL_AND
types:
  - {in_out_t: bool}
