format: 1
op: RESHAPE
summary: Gives the same elements another shape.
traits: [moves-data]
inputs:
  input1: {type: in_out_t}
  shape: {type: shape, constant: unless EXT-DYNAMIC}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  sizes: shape.values
  length: shape.size
  asked: placeholders_as_dynamic(sizes)
  resolved: resolve(asked, input1.shape) if known(input1.rank) else asked
  result: refine(asked, output.shape)
checks:
  - id: output-rank
    summary: There is one size for each of the output's dimensions.
    clause: Arguments
    breach: invalid
    require: length == output.rank
    message: "{length} sizes are given for an output of rank {output.rank}"
    help: Give one size for each dimension.
    fails: [{shape: "shape = [3, 4, 1]"}, {shape: [12]}]
  - id: size-positive
    summary: Each size is at least 1. A 0 does not copy the input's size, as it does in ONNX.
    clause: tensor_size
    breach: invalid
    symptom_of: tensor/size-below-one
    each: d, size in enumerate(sizes)
    require: size >= 1 or size == -1
    message: size {d} of {sizes} is {size}, but must be at least 1
    help: "{'A 0 does not copy the size of the input. ' if size == 0 else ''}Write the size out."
    passes: {shape: [1, 12], output: 1x12x_}
    fails: [{shape: "shape = [0, -1]"}, {shape: [-2, 6]}]
  - id: one-placeholder
    summary: At most one size is -1.
    clause: tensor_size
    breach: invalid
    require: count(sizes, -1) <= 1
    message: "{sizes} has {count(sizes, -1)} sizes of -1, but at most one can be worked out"
    help: Write the others out.
    passes: {flags: --profile dialect, shape: "shape = [-1, 4]"}
    fails: {flags: --profile dialect, shape: "shape = [-1, -1]"}
  - id: placeholder-divides
    summary: The other sizes divide the number of elements, leaving a whole size for the -1.
    clause: ERROR_IF
    breach: invalid
    after: [size-positive, one-placeholder]
    when: -1 in sizes
    require: counts_can_match(input1.shape, asked)
    message: the -1 in {sizes} stands for no size, since {static_product(asked)} does not divide {input1.size} elements
    help: Change the other sizes.
    passes: {flags: --profile dialect, shape: "shape = [-1, 4]"}
    fails: {flags: --profile dialect, shape: "shape = [-1, 5]", output: "?x5x_"}
  - id: too-many-elements
    summary: The sizes multiply to at most INT64_MAX.
    clause: tensor_size
    breach: invalid
    when: not known(output.size)
    require: bit_length(static_product(asked)) <= 63
    message: "{sizes} makes at least {static_product(asked)} elements, more than INT64_MAX"
    help: Look for a size that overflowed in the exporter.
    passes:
      - {}
      - {flags: --profile dialect, in_out_t: i8, input1: "?x_", shape: [4294967296, 2147483647], output: "?x?x_"}
    fails:
      - {flags: --profile dialect, input1: "?x_", shape: "shape = [4294967296, 4294967296]", output: "?x?x_"}
      - {flags: --profile dialect, input1: "?x_", shape: [4294967296, 2147483648], output: "?x?x_"}
  - id: element-count
    summary: The number of elements stays the same.
    clause: ERROR_IF
    breach: invalid
    after: placeholder-divides
    require: counts_can_match(input1.shape, result) and input1.size == product(result)
    let:
      input_qualifier: "'' if known(input1.shape) else 'a multiple of '"
      result_qualifier: "'' if known(result) else 'a multiple of '"
    message: >-
      {input1.shape} has {input_qualifier}{static_product(input1.shape)} elements,
      but {result} has {result_qualifier}{static_product(result)}
    help: A reshape neither adds nor drops elements. Slice or pad first.
    fails: [{shape: "shape = [5, 2]", output: 5x2x_}, {flags: --profile dialect, input1: "?x5x_"}]
  - id: output-shape
    summary: The output has the sizes that are given.
    clause: Arguments
    breach: invalid
    after: [output-rank, element-count]
    require: output.shape == resolved
    message: the output has the shape {output.shape}, but the sizes given are {resolved}
    help: Give the output that shape.
    fails:
      - {output: 4x3x_}
      - {flags: --profile dialect, shape: [-1, 4], output: "?x6x_"}
      - {flags: --profile dialect, input1: "*x_", output: 4x3x_}
  - id: placeholder
    summary: A deployed graph has no -1 among a reshape's sizes.
    clause: tensor_size
    breach: unsupported
    symptom_of: tensor/dynamic-size
    unless: RESHAPE-PLACEHOLDER
    after: placeholder-divides
    require: -1 not in sizes
    let:
      written_out: refine(resolved, output.shape)
      missing_size: "[size for size, given in zip(written_out, sizes) if given == -1][0]"
      meaning: missing_size if known(written_out) else 'a dynamic size'
    message: the sizes {sizes} hold a -1, which TOSA does not have; it stands for {meaning}
    help: "{'Write the size out.' if known(written_out) else 'Export with static shapes.'}"
    fails: {shape: "shape = [-1, 4]"}
    fix:
      summary: A reshape's -1 becomes the size that it stands for, where that is static.
      safety: safe
      with_pinning: true
      let:
        whole: refine(resolved, output.shape)
        size: "[size for size, given in zip(whole, sizes) if given == -1][0]"
      when: -1 in sizes and known(whole)
      otherwise: "{'the size that -1 stands for is dynamic' if known(sizes) and -1 in sizes else ''}"
      message: wrote out the -1 of a reshape as {size}
      help: writes it out as {size}
      build:
        output: {like: this, shape: whole}
  - id: no-grouping
    severity: note
    summary: >-
      A reshape with dynamic sizes that only merges or only splits neighbouring dimensions lowers to one collapse or
      expansion. Any other lowers through a flat tensor.
    clause: Arguments
    breach: unsupported
    after: output-shape
    when: "'DYNAMIC-SIZES' in features and known([input1.rank, len(result)]) and not known(input1.shape + result)"
    require: known(grouping(input1.shape, result))
    message: "{input1.shape} to {result} is no pure collapse or expansion, so it lowers through a flat tensor"
    help: Check that the static sizes are meant to differ; two reshapes, one merging and one splitting, may say it better.
    passes:
      - {flags: --profile dialect, input1: "?x4x6x_", shape: "shape = [-1, 24]", output: "?x24x_"}
      - {flags: --profile dialect, input1: "*x_"}
      - {flags: --profile dialect}
    fails:
      - {flags: --profile dialect, input1: "?x4x6x_", shape: "shape = [-1, 8]", output: "?x8x_"}
      - {flags: --profile dialect, input1: "?x3x_", shape: [3, 4], output: 3x4x_}
      - {flags: --profile dialect, shape: [-1, 4], output: "?x4x_"}
fixes:
  one-reshape:
    for: level/max-rank
    summary: Two reshapes with a rank past the level between them become one.
    safety: safe
    when: input1.producer == 'RESHAPE' and output.rank <= MAX_RANK
    build:
      output: {like: this, input1: "input1.sources[0]"}
    example: |
      func.func @main(%x: tensor<8xf32>) -> tensor<2x4xf32> {
        %s0 = tosa.const_shape {values = dense<[1, 1, 1, 1, 2, 2, 2]> : tensor<7xindex>} : () -> !tosa.shape<7>
        %s1 = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %0 = tosa.reshape %x, %s0 : (tensor<8xf32>, !tosa.shape<7>) -> tensor<1x1x1x1x2x2x2xf32>
        %1 = tosa.reshape %0, %s1 : (tensor<1x1x1x1x2x2x2xf32>, !tosa.shape<2>) -> tensor<2x4xf32>
        return %1 : tensor<2x4xf32>
      }
  small-transposes:
    for: level/max-rank
    summary: A TRANSPOSE past the level's rank, between two reshapes, becomes one or more within it.
    safety: safe
    let:
      split: input1.sources[0]
      # TOSA 0.80 takes the permutation as an input.
      order: input1.sources[1].values if len(input1.sources) == 2 else producer_attribute(input1, 'perms')
    when: >-
      input1.producer == 'TRANSPOSE' and split.producer == 'RESHAPE' and output.rank <= MAX_RANK
      and known(small_transposes(split.shape, order, MAX_RANK))
    message: replaced a TRANSPOSE of rank {input1.rank} with transposes of rank {MAX_RANK} or less
    help: transposes in steps of rank {MAX_RANK} or less
    build:
      moved:
        op: TRANSPOSE
        chain: split.sources[0]
        each: groups, permutation in small_transposes(split.shape, order, MAX_RANK)
        input1: {op: RESHAPE, input1: previous, shape: sizes_or_placeholders(groups)}
        perms: permutation
      output: {like: this, input1: moved}
    example: |
      func.func @main(%x: tensor<288xi8>) -> tensor<12x24xi8> {
        %s0 = tosa.const_shape {values = dense<[2, 3, 2, 2, 3, 2, 2]> : tensor<7xindex>} : () -> !tosa.shape<7>
        %s1 = tosa.const_shape {values = dense<[12, 24]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %0 = tosa.reshape %x, %s0 : (tensor<288xi8>, !tosa.shape<7>) -> tensor<2x3x2x2x3x2x2xi8>
        %1 = tosa.transpose %0 {perms = array<i32: 6, 4, 2, 0, 5, 3, 1>}
          : (tensor<2x3x2x2x3x2x2xi8>) -> tensor<2x3x2x2x2x2x3xi8>
        %2 = tosa.reshape %1, %s1 : (tensor<2x3x2x2x2x2x3xi8>, !tosa.shape<2>) -> tensor<12x24xi8>
        return %2 : tensor<12x24xi8>
      }
computes: input1
range: input1.range
example: {input1: 2x6x_, shape: "shape = [3, 4]", output: 3x4x_}
