format: 1
op: RESIZE
inputs:
  scale: null
  offset: null
  border: null
attributes:
  scale: [scale_y_n, scale_y_d, scale_x_n, scale_x_d]
  offset: [offset_y, offset_x]
  border: [border_y, border_x]
types:
  - {in_t: [f32, f16, bf16], out_t: in_t, needs: MI or MT}
  - {in_t: i8, out_t: [i8, i32]}
  - {in_t: i16, out_t: [i16, i48]}
example: {written_as: {mode: string}}
