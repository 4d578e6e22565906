format: 1
op: VARIABLE_WRITE
summary: Writes a variable.
extends: variable-types
traits: [writes-variable]
inputs:
  input1: {type: in_out_t}
