format: 1
# REDUCE_SUM on the Ethos-U55. What limits a sum along the last axis is the RESCALE after it: see rescale.yaml.
let:
  folded: "[product(input.shape[:axis]), input.shape[axis], product(input.shape[axis + 1:])]"
checks:
  - id: ethos-u55/sum-size
    summary: Unless it is the last, the summed axis spans at most 65536, and so do the axes before it and after it.
    clause: Vela's constraints
    after: axis-in-range
    when: axis != rank - 1
    require: max(folded) <= MAX_DIMENSION
    message: >-
      the elements before, along and after the axis number {folded}, but the NPU takes at most {MAX_DIMENSION} of each
    help: Sum the tensor in slices, or along its last axis.
    passes:
      - {in_out_t: i32, input: 65536x3x_, axis: 0, output: 1x3x_}
      - {in_out_t: i32, input: 1x65536x2x_, axis: 1, output: 1x1x2x_}
    fails:
      - {in_out_t: i32, input: 65537x3x_, axis: 0, output: 1x3x_}
      - {in_out_t: i32, input: 65537x2x1x_, axis: 1, output: 65537x1x1x_}
      - {in_out_t: i32, input: 1x65537x_, axis: 0, output: 1x65537x_}
