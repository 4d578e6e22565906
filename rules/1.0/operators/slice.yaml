format: 1
op: SLICE
summary: Cuts a window out of a tensor.
extends: same-rank
traits: [moves-data]
inputs:
  input1: {type: in_out_t, min_rank: 1}
  start: {type: shape, constant: unless EXT-DYNAMIC}
  size: {type: shape, constant: unless EXT-DYNAMIC}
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
  starts: start.values
  sizes: size.values
  lengths: "[start.size, size.size]"
  # The dialect's size of -1 means "to the end".
  extents: "[input_shape[d] - starts[d] if extent == -1 else extent for d, extent in enumerate(sizes)]"
  window: refine(extents, output.shape)
  keeps_channels: input1.shape[-1] == output.shape[-1]
checks:
  - id: lengths-match
    summary: There is one start and one size for each dimension.
    clause: ERROR_IF
    breach: invalid
    require: lengths == [rank, rank] and lengths[0] == lengths[1]
    message: start has {lengths[0]} entries and size has {lengths[1]}, but the {ranked_side} has rank {rank}
    help: Give one of each for every dimension.
    fails:
      - {start: "shape = [0]"}
      - {flags: --profile dialect, input1: "*x_", output: "*x_", start: [0]}
      - {flags: --profile dialect, input1: "*x_", output: "*x_", size: [1]}
      - {start: [0], size: [1]}
  - id: start-not-negative
    summary: No start is negative.
    clause: ERROR_IF
    breach: invalid
    require: min(starts) >= 0
    message: start is {starts}, but must be at least 0
    help: "TOSA does not count from the end: add the dimension's size."
    fails: {start: "shape = [0, -1]"}
  - id: size-positive
    summary: Each size is at least 1.
    clause: ERROR_IF
    breach: invalid
    symptom_of: tensor/dynamic-size
    each: d, extent in enumerate(sizes)
    require: >-
      extent >= 1 or (extent == -1 and
      ('RESHAPE-PLACEHOLDER' in features or ('DYNAMIC-SIZES' in features and not known(input1.shape[d]))))
    message: size is {sizes}, but must be at least 1
    help: Write out how many elements to take.
    passes:
      - {size: [1, 1], output: 1x1x_}
      - {flags: --extension reshape-placeholder, size: [-1, -1]}
      - {flags: --extension dynamic-sizes, input1: "?x3x_", size: [-1, 2]}
    fails:
      - {size: "shape = [2, 0]"}
      - {size: [2, -1]}
      - {flags: --extension dynamic-sizes, size: [2, -1]}
      - {input1: "?x3x_", size: [-1, 2]}
      - {flags: --profile dialect, size: [2, -2]}
      - {flags: --profile dialect, size: [2, 0]}
  - id: inside-input
    summary: The window lies inside the input.
    clause: ERROR_IF
    breach: invalid
    after: [lengths-match, start-not-negative, size-positive]
    each: d, available in enumerate(input1.shape)
    # The last two follow from the first, unless the start or the size is unknown or -1.
    require: starts[d] + window[d] <= available and starts[d] < available and window[d] <= available
    message: >-
      dimension {d} has {available} elements, but the window takes {first_known([sizes[d], window[d]])}
      from {starts[d]} on
    help: Start earlier or take fewer.
    passes: [{}, {flags: --profile dialect, start: [1, 2], size: [-1, -1], output: 1x1x_}]
    fails:
      - {start: "shape = [0, 2]"}
      - {flags: --profile dialect, start: [0, 3], size: [2, -1], output: "2x?x_"}
  - id: output-shape
    summary: The output has the window's sizes.
    clause: ERROR_IF
    breach: invalid
    after: [output-rank, lengths-match, size-positive]
    require: output.shape == extents
    let:
      shown_sizes: extents if known(extents) else sizes
    message: the output has the shape {output.shape}, but size is {shown_sizes}
    help: Give the output that shape.
    fails: [{output: 2x1x_}, {flags: --profile dialect, size: [2, -1], output: 2x3x_}]
fixes:
  write-out:
    for: size-positive
    summary: A slice's size of -1 becomes the number of elements to the end, where that is static.
    safety: safe
    with_pinning: true
    let:
      counted: "[extent for extent, given in zip(window, sizes) if given == -1 and known(extent)]"
    when: known(sizes) and len(counted) > 0 and min(counted) >= 1
    otherwise: "{'the size that -1 stands for is dynamic' if count(sizes, -1) > 0 and not known(window) else ''}"
    message: wrote out the sizes {sizes} of a slice as {sizes_or_placeholders(window)}
    help: writes it out as {sizes_or_placeholders(window)}
    build:
      output: {like: this, size: sizes_or_placeholders(window)}
  scale-first:
    summary: TOSA does not slice i48, so the RESCALE that follows goes first. It must then hold what is cut away too.
    safety: unsafe
    tolerance: 0
    help: moves the RESCALE after it to before it, where the elements that are cut away must not overflow either
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x3xi48>) -> tensor<1x2xi8> {
        %start = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %size = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %moved = tosa.slice %x, %start, %size : (tensor<2x3xi48>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi48>
        %m = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.rescale %moved, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<1x2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<1x2xi8>
        return %y : tensor<1x2xi8>
      }
computes: sliced(input1, starts, extents)
range: input1.range
example: {input1: 2x3x_, start: "shape = [0, 1]", size: "shape = [2, 2]", output: 2x2x_}
