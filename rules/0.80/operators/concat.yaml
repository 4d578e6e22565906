format: 1
op: CONCAT
inputs:
  input1: {type: in_out_t, list: true}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  # Scalars join into a vector.
  shares: "[part.shape[axis] if part.rank != 0 else 1 for part in input1]"
limits:
  MAX_TENSOR_LIST_SIZE: null
checks:
  - amends: axis-in-range
    require: 0 <= axis < max(1, rank)
    message: axis is {axis}, but inputs of rank {rank} are joined along one of the axes 0 to {max(1, rank) - 1}
    passes: {input1: [_, _], axis: 0, output: 2x_}
    fails:
      - {axis: 2}
      - {axis: -1}
      - {input1: [_, _], axis: 1, output: 2x_}
      - {flags: --profile dialect, input1: ["*x_", "*x_"], axis: 2}
  - amends: output-shape
    fails: [{output: 2x6x_}, {input1: [_, _], axis: 0, output: 3x_}]
upgrade:
  when: any(part.rank == 0 for part in input1)
  build:
    vectors: {each: part in input1, op: RESHAPE, input1: part, shape: [1]}
    output: {like: this, input1: vectors}
