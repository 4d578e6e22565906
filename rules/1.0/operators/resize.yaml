format: 1
op: RESIZE
summary: Scales an image.
inputs:
  input: {type: in_t, shape: [N, IH, IW, C]}
  scale: {type: shape, values: [scale_y_n, scale_y_d, scale_x_n, scale_x_d], constant: unless EXT-DYNAMIC}
  offset: {type: shape, values: [offset_y, offset_x], constant: unless EXT-DYNAMIC}
  border: {type: shape, values: [border_y, border_x], constant: unless EXT-DYNAMIC}
attributes:
  mode: resize_mode
outputs:
  output: {type: out_t, shape: [N, OH, OW, C]}
types:
  - {in_t: [f32, f16], out_t: in_t, needs: PRO-FP}
  - {in_t: bf16, out_t: bf16, needs: EXT-BF16}
  - {in_t: i8, out_t: [i8, i32], needs: PRO-INT}
  - {in_t: i16, out_t: [i16, i48], needs: EXT-INT16}
let:
  scales:
    height: {numerator: scale_y_n, denominator: scale_y_d}
    width: {numerator: scale_x_n, denominator: scale_x_d}
  spans:
    height: {out: OH, span: (IH - 1) * scale_y_n - offset_y + border_y, denominator: scale_y_d}
    width: {out: OW, span: (IW - 1) * scale_x_n - offset_x + border_x, denominator: scale_x_d}
  ratios: "[[IH, OH, scale_y_n, scale_y_d], [IW, OW, scale_x_n, scale_x_d]]"
  wide_t: "'i32' if in_t == 'i8' else 'i48'"
limits:
  MAX_SCALE: [scale_y_n // scale_y_d, scale_x_n // scale_x_d]
checks:
  - id: mode-type
    summary: Integers keep their type under NEAREST_NEIGHBOR, and widen under BILINEAR.
    clause: Supported Data Types
    breach: invalid
    when: in_t in ['i8', 'i16'] and out_t in [in_t, wide_t]
    let: {needed_t: wide_t if mode == 'BILINEAR' else in_t}
    require: out_t == needed_t
    message: the output is {out_t}, but {mode} of {in_t} gives {needed_t}
    help: Give the output that type, and RESCALE it afterwards.
    passes: [{in_t: i8, out_t: i32}, {flags: --extension int16, in_t: i16, out_t: i48}]
    fails:
      - {in_t: i8, out_t: i8}
      - {in_t: i8, out_t: i32, mode: NEAREST_NEIGHBOR}
      - {flags: --extension int16, in_t: i16, out_t: i16}
      - {flags: --extension int16, in_t: i16, out_t: i48, mode: NEAREST_NEIGHBOR}
  - id: image-size
    summary: Heights and widths are below 16384.
    clause: ERROR_IF
    breach: invalid
    each: name, size in [('input height', IH), ('input width', IW), ('output height', OH), ('output width', OW)]
    require: size < 16384
    message: the {name} is {size}, but must be below 16384
    help: Resize the image in tiles. They must overlap, or the pixels at the seams change.
    passes: {input: 1x8192x4x3x_, output: 1x16383x7x3x_}
    fails:
      - {input: 1x8192x4x3x_, border: "shape = [1, 0]", output: 1x16384x7x3x_}
      - {input: 1x16384x4x3x_}
      - {input: 1x4x16384x3x_}
      - {output: 1x7x16384x3x_}
  - id: scale-positive
    summary: Each numerator and denominator of the scale is at least 1.
    clause: ERROR_IF
    breach: invalid
    each: side, numerator, denominator in scales
    require: numerator >= 1 and denominator >= 1
    message: the scale of the {side} is {numerator}/{denominator}, but both must be at least 1
    help: Write the scale as a positive fraction.
    fails: [{scale: "shape = [2, 0, 2, 1]"}, {scale: [2, 1, 0, 1]}]
  - id: scale-numerator
    summary: Each numerator of the scale is at most 2048.
    clause: ERROR_IF
    breach: invalid
    each: side, numerator, denominator in scales
    require: numerator <= 2048
    message: the scale of the {side} is {numerator}/{denominator}, but the numerator must be at most 2048
    help: Reduce the fraction, or approximate it, which moves the pixels.
    passes: {scale: "shape = [2048, 1024, 2, 1]"}
    fails: [{scale: "shape = [2050, 1025, 2, 1]"}, {scale: [2, 1, 2049, 1024]}]
  - id: downscale
    summary: An image shrinks by a factor below 16.
    clause: ERROR_IF
    breach: invalid
    after: scale-positive
    each: side, numerator, denominator in scales
    require: denominator < 16 * numerator
    message: the scale of the {side} is {numerator}/{denominator}, but must be above 1/16
    help: Shrink in two steps, which may pick and weigh other pixels.
    passes: {input: 1x16x4x3x_, scale: "shape = [1, 15, 2, 1]", output: 1x2x7x3x_}
    fails: {input: 1x17x4x3x_, scale: "shape = [1, 16, 2, 1]", output: 1x2x7x3x_}
  - id: offset-range
    summary: Each offset is at least minus the scale's numerator, and below 16 times it.
    clause: ERROR_IF
    breach: invalid
    after: scale-positive
    each: side, amount, numerator in [('height', offset_y, scale_y_n), ('width', offset_x, scale_x_n)]
    require: -numerator <= amount < 16 * numerator
    message: the offset of the {side} is {amount}, outside {-numerator} to {16 * numerator - 1}
    help: Slice or pad the input to move the image further.
    passes: [{offset: "shape = [-2, 0]", output: 1x9x7x3x_}, {input: 1x4x20x3x_, offset: [0, 31], output: 1x7x8x3x_}]
    fails: [{offset: "shape = [-3, 0]", output: 1x10x7x3x_}, {input: 1x4x20x3x_, offset: [0, 32], output: 1x7x7x3x_}]
  - id: border-range
    summary: Each border is at least -16 times the scale's numerator, and below the numerator.
    clause: ERROR_IF
    breach: invalid
    after: scale-positive
    each: side, amount, numerator in [('height', border_y, scale_y_n), ('width', border_x, scale_x_n)]
    require: -16 * numerator <= amount < numerator
    message: the border of the {side} is {amount}, outside {-16 * numerator} to {numerator - 1}
    help: Slice or pad the output to move its edge further.
    passes: [{border: "shape = [1, 0]", output: 1x8x7x3x_}, {input: 1x4x20x3x_, border: [0, -32], output: 1x7x7x3x_}]
    fails: [{border: "shape = [2, 0]", output: 1x9x7x3x_}, {input: 1x4x20x3x_, border: [0, -33], output: 1x7x6x3x_}]
  - id: scale-fits
    summary: The last output element falls exactly on the border.
    clause: ERROR_IF in idiv_check
    breach: invalid
    after: [scale-numerator, downscale, offset-range, border-range]
    each: side, out, span, denominator in spans
    require: span % denominator == 0
    message: the scaled {side} spans {span}, which the scale's denominator {denominator} does not divide
    help: Lower the border by {span % denominator}.
    fails: {scale: "shape = [3, 2, 2, 1]"}
  - id: output-not-empty
    summary: The offset and the border leave at least one element.
    clause: tensor_size
    breach: invalid
    after: scale-fits
    each: side, out, span, denominator in spans
    require: span >= 0
    message: the offset and the border leave nothing of the scaled {side}
    help: Lower the offset or raise the border, by {-span} in all.
    passes: {offset: [6, 0], output: 1x1x7x3x_}
    fails:
      - {offset: [7, 0], output: 1x1x7x3x_}
      - {flags: --profile dialect, border: [0, -7], output: "1x7x?x3x_"}
  - id: output-size
    summary: The output's size follows from the scale, the offset and the border.
    clause: ERROR_IF
    breach: invalid
    after: output-not-empty
    each: side, out, span, denominator in spans
    require: out == span // denominator + 1
    message: the output's {side} is {out}, but the scale, offset and border give {span // denominator + 1}
    help: >-
      Give the output the height and width {[each.span // each.denominator + 1 for each in spans]}, or change the
      border, which moves the last row and column.
    fails: [{output: 1x8x7x3x_}, {output: 1x7x6x3x_}]
  - id: output-reachable
    summary: Where the input's size is dynamic, some size gives the output's.
    clause: ERROR_IF
    breach: invalid
    each: >-
      side, size, out, span, numerator in
      [('height', IH, OH, (OH - 1) * scale_y_d + offset_y - border_y, scale_y_n),
       ('width', IW, OW, (OW - 1) * scale_x_d + offset_x - border_x, scale_x_n)]
    require: known(size) or (span >= 0 and span % numerator == 0)
    message: the output's {side} is {out}, which the scale, offset and border give for no input
    help: Give the output another size, or change the border.
    passes:
      - {flags: --profile dialect, input: "1x?x?x3x_", output: 1x1x9x3x_}
      - {flags: --profile dialect, input: "1x?x?x3x_", scale: [5, 2, 5, 2], offset: [2, 2], border: [1, 1], output: 1x3x3x3x_}
    fails:
      - {flags: --profile dialect, input: "1x?x?x3x_", output: 1x8x7x3x_}
      - {flags: --profile dialect, input: "1x?x?x3x_", output: 1x7x8x3x_}
      - {flags: --profile dialect, input: "1x?x?x3x_", scale: [1, 1, 2, 1], offset: [-1, 0], output: 1x1x7x3x_}
  - id: nearest-shift
    severity: warning
    summary: >-
      A nearest RESIZE from TFLite or TensorFlow picks the pixels that the model does. Without half-pixel centres or
      aligned corners, those frameworks floor each position, but their converter writes an offset of 0, which rounds it.
    clause: TFLite's RESIZE_NEAREST_NEIGHBOR
    breach: unsupported
    after: output-size
    # The converter writes the ratio of the sizes in lowest terms, doubled. A side of one pixel cannot move.
    when: >-
      mode == 'NEAREST_NEIGHBOR' and offset_y == 0 and offset_x == 0
      and first_known([all(size == 1 or (gcd(n, d) == 2 and n * size == d * out) for size, out, n, d in ratios), false])
      and any(size > 1 and n > 2 for size, out, n, d in ratios)
    require: output.exporter not in ['tflite', 'tensorflow']
    message: >-
      the image is shifted by up to half a pixel: the model floors each position, but the converter's offset of 0 rounds it
    help: >-
      Give the model's resize half-pixel centres, which convert exactly. That changes its results, unless it enlarges by
      a whole factor.
    passes: {mode: NEAREST_NEIGHBOR, scale: [4, 2, 4, 2], border: [2, 2], output: 1x8x8x3x_}
    fails:
      {mode: NEAREST_NEIGHBOR, scale: [4, 2, 4, 2], border: [2, 2], output: 1x8x8x3x_,
       replace: ["> {\n", "> attributes {tfl.schema_version = 3} {\n"]}
    more_examples: ../examples/resize.yaml
    fix:
      summary: The offset and the border of such a RESIZE move back, so that it floors each position as the model does.
      safety: unsafe
      # Other pixels are picked, which may hold anything.
      tolerance: 255
      precedes_others: true
      let:
        # An offset of -n / 2 floors too. This one also gives a whole factor the half-pixel form, which NPUs have.
        offsets: "[0 if size == 1 else 1 - n // 2 for size, out, n, d in ratios]"
      message: moved the nearest RESIZE by the offset {offsets}, so that it floors each position as the model does
      help: sets the offset to {offsets}, which changes the results to the model's own
      build:
        output: {like: this, offset: offsets, border: ["border_y + offsets[0]", "border_x + offsets[1]"]}
fixes:
  reduce-fraction:
    for: scale-numerator
    summary: >-
      A scale with too large a numerator is reduced, together with its offset and border. The sums of an integer
      BILINEAR shrink with it, so a MUL restores them.
    safety: safe
    let:
      fractions: "[[scale_y_n, scale_y_d, offset_y, border_y], [scale_x_n, scale_x_d, offset_x, border_x]]"
      common: "[gcd(gcd(n, d), gcd(start, end)) if n > 2048 else 1 for n, d, start, end in fractions]"
      # A float type may round the numerator, and then only a power of two is sure to leave the weights as they are.
      whole_up_to: 1 << 24 if in_t == 'f32' else 0
      divisors: >-
        [factor if is_integer(in_t) or terms[0] <= whole_up_to else factor & -factor
         for factor, terms in zip(common, fractions)]
      reduced: "[[term // divisor for term in terms] for terms, divisor in zip(fractions, divisors)]"
      is_scaled: is_integer(in_t) and mode == 'BILINEAR'
    when: >-
      max(reduced[0][0], reduced[1][0]) <= 2048 and max(divisors) > 1
      and (not is_scaled or (out_t == 'i32' and not output.is_quantized and scale_y_n * scale_x_n <= 1 << 24))
    message: reduced the scale of RESIZE{', and multiplied its sums back' if is_scaled else ''}
    help: reduces the fraction{', and multiplies the sums back' if is_scaled else ''}
    build:
      resized:
        like: this
        scale: reduced[0][:2] + reduced[1][:2]
        offset: "[terms[2] for terms in reduced]"
        border: "[terms[3] for terms in reduced]"
      restored: {op: MUL, input1: resized, input2: product(divisors), shift: 0}
      output: restored if is_scaled else resized
    example:
      - {scale: [4096, 2048, 6000, 3000], offset: [-1024, -1500], border: [1024, 1500], output: 1x8x8x3x_}
      - {in_t: i8, out_t: i32, scale: [4096, 2048, 4096, 2048], offset: [-1024, 0], border: [1024, 0], output: 1x8x7x3x_}
      - {in_t: i8, out_t: i8, mode: NEAREST_NEIGHBOR, scale: [2, 1, 3000, 1000], output: 1x7x10x3x_}
range: input.range if is_float(in_t) or mode != 'BILINEAR' else nonnegative_if(input.low >= 0)
example:
  input: 1x4x4x3x_
  scale: shape = [2, 1, 2, 1]
  offset: shape = [0, 0]
  border: shape = [0, 0]
  mode: BILINEAR
  output: 1x7x7x3x_
