format: 1
op: POW
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
# Every base and exponent has a defined result, though it may be NaN.
drop: [finite, negative-base, zero-base, base-may-be-negative]
# This version defines every POW. It is rewritten all the same, so that the graph runs under those that do not.
fixes:
  multiply: {for: []}
