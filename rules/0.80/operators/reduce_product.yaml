format: 1
op: REDUCE_PRODUCT
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
example: {spelled: reduce_prod}
