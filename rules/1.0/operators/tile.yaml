format: 1
op: TILE
summary: Repeats a tensor along each dimension.
extends: same-rank
traits: [moves-data]
inputs:
  input1: {type: in_out_t, min_rank: 1}
  multiples: {type: shape, constant: unless EXT-DYNAMIC}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  times: multiples.values
  length: multiples.size
  repeated: "[size * count for size, count in zip(input_shape, placeholders_as_dynamic(times))]"
  keeps_channels: times[-1] == 1
checks:
  - id: multiples-length
    summary: There is one multiple for each dimension.
    clause: Arguments
    breach: invalid
    require: length == rank
    message: multiples has {length} entries, but the {ranked_side} has rank {rank}
    help: Give a multiple of 1 for each dimension that is not repeated.
    fails: [{multiples: "shape = [2]"}, {multiples: [1, 2, 1]}]
  - id: multiple-positive
    summary: Each multiple is at least 1.
    clause: ERROR_IF
    breach: invalid
    symptom_of: tensor/dynamic-size
    # Exporters write -1 for a multiple that is dynamic.
    each: d, count in enumerate(times)
    require: count >= 1 or (count == -1 and 'DYNAMIC-SIZES' in features and not known(output.shape[d]))
    message: multiples is {times}, but must be at least 1
    help: Give a multiple of 1 for each dimension that is not repeated.
    passes: [{}, {flags: --extension dynamic-sizes, multiples: [1, -1], output: "2x?x_"}]
    fails:
      - {multiples: "shape = [1, 0]"}
      - {flags: --extension dynamic-sizes, multiples: [1, -1]}
      - {multiples: [1, -1], output: "2x?x_"}
      - {flags: --extension dynamic-sizes, multiples: [1, -2], output: "2x?x_"}
      - {flags: --extension dynamic-sizes, multiples: [1, 0], output: "2x?x_"}
  - id: output-shape
    summary: Each of the output's sizes is the input's times its multiple.
    clause: ERROR_IF
    breach: invalid
    after: [output-rank, multiples-length, multiple-positive]
    require: output.shape == repeated
    message: the output has the shape {output.shape}, but {input1.shape} repeated {times} times is {repeated}
    help: Give the output that shape.
    fails: {output: 2x9x_}
  - id: output-not-multiple
    summary: Where the input's size is dynamic, the multiple divides the output's.
    clause: ERROR_IF
    breach: invalid
    each: d, count in enumerate(times)
    require: known(input_shape[d]) or output.shape[d] % count == 0
    message: the output's size in dimension {d} is {output.shape[d]}, which is not a multiple of {count}
    help: Give the output the input's size times the multiple, or a dynamic size.
    passes: {flags: --profile dialect, input1: "2x?x_"}
    fails: {flags: --profile dialect, input1: "2x?x_", output: 2x7x_}
computes: tiled(input1, times)
range: input1.range
example: {input1: 2x3x_, multiples: "shape = [1, 2]", output: 2x6x_}
