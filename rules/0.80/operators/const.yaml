format: 1
op: CONST
attributes:
  values: {kind: constant, type: out_t, spelled: value}
types:
  - {out_t: [f32, f16, bf16], needs: MI or MT}
  - {out_t: [bool, i4, i8, i16, i32, i48]}
  # What a RESCALE is to read as unsigned.
  - {out_t: [ui8, ui16]}
  - {out_t: Tosa_Tensor_Plus_F64, needs: PLUS-F64 and DEDUCED}
