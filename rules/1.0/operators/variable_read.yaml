format: 1
op: VARIABLE_READ
summary: Reads a variable.
extends: variable-types
traits: [reads-variable]
outputs:
  output1: {type: in_out_t}
