format: 1
op: CLZ
summary: Counts each element's leading zero bits.
extends: unary
types:
  - {in_out_t: i32, needs: PRO-INT}
nonnegative: true
