format: 1
types:
  - {in_out_t: f32, needs: MI or MT}
example: {flags: null}
