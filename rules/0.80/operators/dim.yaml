format: 1
op: DIM
summary: The size of one dimension.
extends: axis
traits: [reads-shape]
inputs:
  input1: {type: in_t, min_rank: 1}
outputs:
  # MLIR has no type for the specification's shape_t.
  output: {type: i32, shape: []}
types:
  - {in_t: [f32, f16, bf16], needs: MI or MT}
  - {in_t: [bool, i8, i16, i32]}
upgrade:
  when: known(input1.shape[axis])
  otherwise: the size is dynamic; make it static first, by fixing the file with --spec 0.80 and --input-shape
  build:
    output: {op: CONST, values: "input1.shape[axis]", output_type: i32, output_shape: []}
computes: "[input1.shape[axis]]"
range: at_least(0)
example: {input1: 2x3x_, axis: 1, output: _}
