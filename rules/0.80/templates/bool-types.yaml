format: 1
types:
  - {in_out_t: bool}
