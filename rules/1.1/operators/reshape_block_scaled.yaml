format: 1
op: RESHAPE_BLOCK_SCALED
summary: Gives values, and their scales if they have any, another shape.
extends: optional-scales
inputs:
  input: {type: in_out_t}
  input_scale: {type: scale_t, optional: true}
  new_value_shape: {type: shape, constant: unless EXT-DYNAMIC}
outputs:
  output: {type: in_out_t}
  output_scale: {type: scale_t, optional: true}
types:
  - {in_out_t: fp4e2m1, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_out_t: fp6e2m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {in_out_t: fp6e3m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {in_out_t: fp8e4m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {in_out_t: fp8e5m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
  - {in_out_t: mxint8, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-INT8}
  - {in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, bool, i64], scale_t: none, needs: DEDUCED}
  - {in_out_t: [i8, i16, i32], scale_t: none, needs: PRO-INT}
let:
  has_scales: len(inputs) == 3
  scaled: "[(input, input_scale), (output, output_scale)] if has_scales else []"
  sizes: new_value_shape.values
  result: refine(sizes, output.shape)
  result_scales: result[:-1] + [result[-1] // block]
checks:
  - amends: whole-blocks
    fails: [{new_value_shape: [8, 16], output: 8x16x_}, {input: 8x16x_}, {input: _}]
  - {amends: scale-shape, fails: {output_scale: 2x2x_}}
  - id: size-positive
    summary: Each size is at least 1.
    clause: tensor_size
    breach: invalid
    require: all(size >= 1 for size in sizes)
    message: the sizes are {sizes}, but each must be at least 1
    help: Write the sizes out.
    passes: {new_value_shape: [1, 128], output: 1x128x_, output_scale: 1x4x_}
    fails: [{new_value_shape: [-1, 32]}, {new_value_shape: [0, 32]}]
  - id: element-count
    summary: The number of elements stays the same.
    clause: ERROR_IF
    breach: invalid
    after: size-positive
    require: counts_can_match(input.shape, result) and input.size == product(result)
    let:
      input_qualifier: "'' if known(input.shape) else 'a multiple of '"
      result_qualifier: "'' if known(result) else 'a multiple of '"
    message: >-
      {input.shape} has {input_qualifier}{static_product(input.shape)} elements,
      but {result} has {result_qualifier}{static_product(result)}
    help: A reshape neither adds nor drops elements. Slice or pad first.
    fails:
      - {new_value_shape: [3, 32], output: 3x32x_, output_scale: 3x1x_}
      - {flags: --profile dialect, input: "?x96x_", input_scale: "?x3x_"}
  - id: output-shape
    summary: The output has the sizes that are given.
    clause: Arguments
    breach: invalid
    after: element-count
    require: output.rank == new_value_shape.size and output.shape == sizes
    let:
      shown_sizes: sizes if known(sizes) else new_value_shape
    message: the output has the shape {output.shape}, but the sizes given are {shown_sizes}
    help: Give the output that shape.
    fails: [{output: 2x64x_, output_scale: 2x2x_}, {new_value_shape: shape<1>}, {new_value_shape: shape<3>}]
  - id: scale-count
    summary: The new sizes are whole blocks, with as many scales as before, also where the values' own sizes are dynamic.
    clause: ERROR_IF
    breach: invalid
    when: has_scales and not known(input.shape + output.shape)
    require: >-
      result[-1] % block == 0 and counts_can_match(input_scale.shape, result_scales)
      and output_scale.shape == result_scales
    message: >-
      scales of the shape {input_scale.shape} become {output_scale.shape}, which does not fit values of the shape
      {result} in blocks of {block}
    help: Keep one scale for each block of the innermost dimension.
    passes:
      - {flags: --profile dialect, input: "*x_", output: "*x_"}
      - {flags: --profile dialect, input: "*x_", new_value_shape: [2, 2, 32], output: 2x2x32x_, output_scale: 2x2x1x_}
    fails:
      - {flags: --profile dialect, input: "*x_", input_scale: 2x3x_}
      - {flags: --profile dialect, output: "*x_", output_scale: 2x2x_}
      - {flags: --profile dialect, input: "*x_", new_value_shape: [4, 33], output: "*x_"}
  - amends: block-size
    passes: [{}, {in_out_t: f32, input_scale: [], output_scale: [], block_size: BLOCK_SIZE_1}]
    fails: [{block_size: BLOCK_SIZE_1}, {in_out_t: f32, input_scale: [], output_scale: []}]
example: {input: 2x64x_, input_scale: 2x2x_, new_value_shape: [4, 32], output: 4x32x_, output_scale: 4x1x_}
