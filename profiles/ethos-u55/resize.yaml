format: 1
# RESIZE on the Ethos-U55.
let:
  is_copy: >-
    offset.values + border.values == [0, 0, 0, 0] and scale_y_n == scale_y_d and scale_x_n == scale_x_d
    and (mode != 'BILINEAR' or scale_y_n == scale_x_n == 1)
  is_upscaled: not is_copy and IH * IW > 1
  has_half_pixels: scale_y_d == scale_x_d == 2 and scale_y_n == 2 - 2 * offset_y and scale_x_n == 2 - 2 * offset_x
  factor_y: scale_y_n // 2 if has_half_pixels else scale_y_n
  factor_x: scale_x_n // 2 if has_half_pixels else scale_x_n
  factor: max(factor_y, factor_x)
  has_aligned_corners: max(OH - 1 - factor * max(IH - 1, 1), OW - 1 - factor * max(IW - 1, 1)) == 0
  # Along each side, output i lies at (i * d + offset) / n in the input.
  directions:
    height: {axis: 1, size: IH, out: OH, n: scale_y_n, d: scale_y_d, offset: offset_y, border: border_y}
    width: {axis: 2, size: IW, out: OW, n: scale_x_n, d: scale_x_d, offset: offset_x, border: border_x}
  # A quantised type may be stored unsigned, which the operators that replace a bilinear RESIZE would misread.
  can_interpolate: input.storage == in_t and known(input.shape + output.shape)
  reads_past_edges: min(offset.values) < 0 or max(border.values) > 0
  # How the fix `smooth` repeats each input and steps over the result.
  common_factors: "[gcd(side.n, side.d) for side in directions]"
  repeats: "[scale_y_n // common_factors[0], scale_x_n // common_factors[1]]"
  smoothing_strides: "[scale_y_d // common_factors[0], scale_x_d // common_factors[1]]"
  smooths_cheaply: >-
    max(repeats) <= max(RESIZE_FACTORS) and all(min(pair) == 1 for pair in zip(repeats, smoothing_strides))
  can_smooth: >-
    fits(product(common_factors), 'i8') and max(smoothing_strides) <= MAX_NPU_STRIDE
    and max(repeats) < MAX_KERNEL_HEIGHT
  # Weighing corners holds about six images of i32, so it gets up to 16 strips of 32 KiB or more. Each strip picks its
  # own columns, which may take many SLICEs. The other fixes hold far less, and get up to 4 strips of 256 KiB or more.
  weighs_corners: IH * IW > 1 and not (can_smooth and smooths_cheaply)
  column_slices: min(repeats[1], OW) if smoothing_strides[1] > 1 else 1
  strip_count: min(16, output.bytes >> 15, 256 // column_slices) if weighs_corners else min(4, output.bytes >> 18)
  strips: >-
    bilinear_strips(IH, OH, scale_y_n, scale_y_d, offset_y, max(strip_count, 1)) if can_interpolate and in_t == 'i8'
    else []
checks:
  - {amends: ethos-u/channels, when: is_upscaled}
  - id: ethos-u55/resize-mode
    summary: RESIZE takes the nearest neighbour.
    clause: Vela's compiler
    breach: unsupported
    require: mode != 'BILINEAR' or is_copy
    message: the mode is BILINEAR, but Vela compiles only NEAREST_NEIGHBOR for this NPU
    help: >-
      {'Use the nearest neighbour if a blockier image will do, or resize'
      if N == 1 and has_half_pixels and factor_y == factor_x in RESIZE_FACTORS
      and [OH, OW] == [factor * IH, factor * IW] else 'Resize'} outside the graph.
    passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
    fails: {in_t: i8, out_t: i32}
    more_examples: examples/resize.yaml
  - id: ethos-u55/resize-factor
    summary: RESIZE enlarges 2, 4 or 8 times, unless it only copies its input or repeats one pixel.
    clause: Vela's constraints
    breach: unsupported
    after: [output-size, ethos-u55/resize-mode]
    when: is_upscaled
    require: factor in RESIZE_FACTORS and (factor_y > 1 or IH == 1) and (factor_x > 1 or IW == 1)
    message: >-
      the scale is {scale_y_n}/{scale_y_d} by {scale_x_n}/{scale_x_d}, but the NPU enlarges both sides 2, 4 or 8
      times
    help: Pick the rows and columns with SLICE and CONCAT, or resize outside the graph.
    passes: {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [8, 1, 8, 1]", output: 1x25x25x3x_}
    fails: {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [3, 1, 3, 1]", output: 1x10x10x3x_}
    more_examples: examples/resize.yaml
  - id: ethos-u55/resize-alignment
    summary: RESIZE aligns the corners, or uses half-pixel centres.
    clause: Vela's compiler
    breach: unsupported
    after: ethos-u55/resize-factor
    when: is_upscaled
    require: has_half_pixels or has_aligned_corners
    message: >-
      the scale {scale.values}, offset {offset.values} and border {border.values} take {IH} by {IW} to {OH} by {OW},
      but Vela only enlarges 2, 4 or 8 times, with aligned corners or half-pixel centres
    help: >-
      {'Use half-pixel centres if the pixels may shift, or else pick'
      if any([OH, OW] == [times * IH, times * IW] for times in RESIZE_FACTORS) else 'Pick'}
      the rows and columns with SLICE and CONCAT.
    passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
    fails: {in_t: i8, mode: NEAREST_NEIGHBOR, border: "shape = [1, 1]", output: 1x8x8x3x_}
    more_examples: examples/resize.yaml
  - id: ethos-u55/resize-batch
    summary: RESIZE enlarges one image at a time.
    clause: Vela's compiler
    breach: unsupported
    when: is_upscaled
    require: N == 1
    message: the batch is {N}, but the NPU resizes one image at a time
    help: Export the model with a batch of 1.
    passes:
      - {in_t: i8, mode: NEAREST_NEIGHBOR}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 2x1x1x1x_, scale: [2, 1, 2, 1], output: 2x1x1x1x_}
    fails: {in_t: i8, mode: NEAREST_NEIGHBOR, input: 2x4x4x3x_, output: 2x7x7x3x_}
fixes:
  pick:
    for: [ethos-u55/resize-factor, ethos-u55/resize-alignment, ethos-u55/resize-batch]
    summary: A nearest RESIZE by any scale, of any batch, becomes SLICEs and CONCATs that pick its rows and columns.
    safety: safe
    let:
      changed: "[side for side in directions if [side.n, side.offset, side.border] != [side.d, 0, 0]]"
    when: mode != 'BILINEAR' and known(input.shape + output.shape)
    build:
      # This is for one side. A RESIZE of the other is left, and fixed in turn.
      side: changed[0]
      # Each block of q inputs gives p outputs in the same way.
      p: side.n // gcd(side.n, side.d)
      q: side.d // gcd(side.n, side.d)
      period: nearest_period(side.n, side.d, side.offset)
      first_input: period[0]
      skipped: period[1]
      picks: period[2]
      blocks: (skipped + side.out - 1) // p + 1
      is_periodic: p != q and side.out >= 2 * p
      wanted: >-
        range(first_input, first_input + blocks * q) if is_periodic
        else nearest_inputs(side.out, side.n, side.d, side.offset)
      pieces:
        op: SLICE
        each: start, length in runs(wanted, side.size)
        input1: input
        start: with_item([0, 0, 0, 0], side.axis, start)
        size: with_item(input.shape, side.axis, length)
        if_needed: true
      gathered: {op: CONCAT, input1: pieces, axis: side.axis, if_needed: true}
      before: around(input.shape, side.axis)[0]
      after: around(input.shape, side.axis)[2]
      folded: {op: RESHAPE, input1: gathered, shape: [before, blocks, q * after]}
      phases:
        op: SLICE
        each: start, length in runs(picks, q)
        input1: folded
        start: [0, 0, start * after]
        size: [before, blocks, length * after]
        if_needed: true
      woven: {op: CONCAT, input1: phases, axis: 2, if_needed: true}
      unfolded: {op: RESHAPE, input1: woven, shape: "with_item(input.shape, side.axis, blocks * p)"}
      cropped:
        op: SLICE
        input1: unfolded
        start: with_item([0, 0, 0, 0], side.axis, skipped)
        size: with_item(input.shape, side.axis, side.out)
        if_needed: true
      picked: cropped if is_periodic else gathered
      rest:
        like: this
        input: picked
        scale: [1, 1, scale_x_n, scale_x_d]
        offset: [0, offset_x]
        border: [0, border_x]
      output: rest if len(changed) == 2 else picked
    example:
      - {in_t: i8, mode: NEAREST_NEIGHBOR, scale: [6, 2, 10, 2], offset: [-2, -4], border: [2, 4], output: 1x12x20x3x_}
      - {in_t: i16, mode: NEAREST_NEIGHBOR, input: 2x8x10x3x_, scale: [2, 4, 4, 10], offset: [-1, 3], border: [-3, -3],
         output: 2x4x4x3x_}
  # Each strip is a bilinear RESIZE of a few rows, which one of the fixes below then replaces.
  rescaled-strips:
    for: ethos-u55/resize-mode
    summary: A large bilinear RESIZE of i8 and its RESCALE work on strips of rows, and hold no whole image in i32.
    safety: safe
    replaces_user: true
    when: output.users == ['RESCALE'] and len(strips) > 1
    message: resized and rescaled in {len(strips)} strips of rows, so that memory holds no whole image in i32
    help: resizes and rescales in {len(strips)} strips of rows, so that memory holds no whole image in i32
    build:
      rescaled:
        op: RESCALE
        like: output.users[0]
        each: top, rows, strip_offset, strip_border in strips
        input:
          like: this
          input: &strip {op: SLICE, input1: input, start: [0, top, 0, 0], size: [N, rows, IW, C], if_needed: true}
          offset: [strip_offset, offset_x]
          border: [strip_border, border_x]
      output: {op: CONCAT, input1: rescaled, axis: 1}
    example:
      in_t: i8
      out_t: i32
      input: 1x4x3x11x_
      scale: [24, 2, 32, 2]
      offset: [-11, 0]
      border: [11, 0]
      output: 1x48x33x11x_
      replace:
        - -> tensor<1x48x33x11xi32> {
        - -> tensor<1x48x33x11xi8> {
        - "return %output : tensor<1x48x33x11xi32>"
        - |-
          %m = "tosa.const"() <{values = dense<1431655765> : tensor<1xi32>}> : () -> tensor<1xi32>
            %s = "tosa.const"() <{values = dense<40> : tensor<1xi8>}> : () -> tensor<1xi8>
            %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
            %z = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
            %y = tosa.rescale %output, %m, %s, %zero, %z {scale32 = true, rounding_mode = SINGLE_ROUND,
              per_channel = false, input_unsigned = false, output_unsigned = false}
              : (tensor<1x48x33x11xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
              -> tensor<1x48x33x11xi8>
            return %y : tensor<1x48x33x11xi8>
  strips:
    for: ethos-u55/resize-mode
    summary: Without a RESCALE, one that is weighed from its corners works on strips too, and joins them in i32.
    safety: safe
    # A strip has no user yet, and so is not cut again.
    when: len(output.users) > 0 and weighs_corners and len(strips) > 1
    build:
      resized:
        like: this
        each: top, rows, strip_offset, strip_border in strips
        input: *strip
        offset: [strip_offset, offset_x]
        border: [strip_border, border_x]
      output: {op: CONCAT, input1: resized, axis: 1}
    example: {in_t: i8, out_t: i32, input: 1x4x3x11x_, scale: [32, 2, 32, 2], output: 1x49x33x11x_}
  repeat-pixel:
    for: ethos-u55/resize-mode
    summary: A bilinear RESIZE of one i8 pixel becomes a MUL and a TILE.
    safety: safe
    when: can_interpolate and in_t == 'i8' and IH * IW == 1
    build:
      scaled: {op: MUL, input1: {op: CAST, input: input, output_type: i32}, input2: scale_y_n * scale_x_n, shift: 0}
      output: {op: TILE, input1: scaled, multiples: [1, OH, OW, 1], if_needed: true}
    example: {in_t: i8, out_t: i32, input: 1x1x1x3x_, scale: [10, 2, 6, 2], offset: [-4, -2], border: [4, 2],
              output: 1x5x3x3x_}
  # Interpolating is repeating each input n times, and summing n neighbours. Where n and d have the common factor g,
  # it is enough to repeat n / g times, and to weigh the neighbours with g. Half-pixel centres give [1, 2, ..., 2, 1].
  smooth:
    for: ethos-u55/resize-mode
    summary: A bilinear RESIZE by a small whole factor becomes a nearest one and a DEPTHWISE_CONV2D.
    safety: safe
    # No other fix gives i48, so i16 takes this one at any cost.
    when: can_interpolate and not reads_past_edges and can_smooth and (smooths_cheaply or in_t == 'i16')
    otherwise: >-
      {'only a convolution gives i48, and none that the NPU has fits this scale, though the same RESIZE of i8 has a fix'
      if in_t == 'i16' and not can_smooth else ''}
    build:
      taps: >-
        [[step - side.offset % step] + [step for i in range(1, side.n // step)]
         + ([side.offset % step] if side.offset % step > 0 else []) for side, step in zip(directions, common_factors)]
      repeated:
        like: this
        mode: NEAREST_NEIGHBOR
        scale: ["2 * repeats[0]", 2, "2 * repeats[1]", 2]
        offset: "[1 - times for times in repeats]"
        border: "[times - 1 for times in repeats]"
        output_type: in_t
        if_needed: true
      window:
        op: SLICE
        input1: repeated
        start: "[0, offset_y // common_factors[0], offset_x // common_factors[1], 0]"
        size: "[N, (OH - 1) * smoothing_strides[0] + len(taps[0]), (OW - 1) * smoothing_strides[1] + len(taps[1]), C]"
        if_needed: true
      output:
        op: DEPTHWISE_CONV2D
        input: window
        weight:
          op: CONST
          values: outer(taps[0], taps[1], [1 for channel in range(C)])
          output_type: i8
          output_shape: "[len(taps[0]), len(taps[1]), C, 1]"
        bias: {op: CONST, values: 0, output_type: out_t, output_shape: [C]}
        input_zp: 0
        weight_zp: 0
        pad: [0, 0, 0, 0]
        stride: smoothing_strides
        dilation: [1, 1]
    example:
      - {in_t: i8, out_t: i32, scale: [4, 1, 2, 1], output: 1x13x7x3x_}
      - {in_t: i8, out_t: i32, scale: [2, 4, 2, 4], offset: [1, 1], border: [-1, -1], output: 1x2x2x3x_}
  repeat-edges:
    for: ethos-u55/resize-mode
    summary: A bilinear RESIZE that reads past the edges first gets them repeated, so that the other fixes apply.
    safety: safe
    when: can_interpolate and reads_past_edges
    build:
      extended:
        op: CONCAT
        each: side in directions
        chain: input
        input1:
          op: SLICE
          each: >-
            start, length in
            runs(range(-1 if side.offset < 0 else 0, side.size + 1 if side.border > 0 else side.size), side.size)
          input1: previous
          start: with_item([0, 0, 0, 0], side.axis, start)
          size: with_item(previous.shape, side.axis, length)
          if_needed: true
        axis: side.axis
        if_needed: true
      output:
        like: this
        input: extended
        offset: "[side.offset + side.n if side.offset < 0 else side.offset for side in directions]"
        border: "[side.border - side.n if side.border > 0 else side.border for side in directions]"
    example: {in_t: i8, out_t: i32, scale: [8, 2, 8, 2], offset: [-3, -3], border: [3, 3], output: 1x16x16x3x_}
  weigh-corners:
    for: ethos-u55/resize-mode
    summary: Any other bilinear RESIZE of i8 becomes a weighted sum of four nearest ones, one for each corner.
    safety: safe
    when: can_interpolate and in_t == 'i8' and not reads_past_edges
    build:
      fractions: "[[(i * side.d + side.offset) % side.n for i in range(side.out)] for side in directions]"
      # Half a pixel back, the nearest is the neighbour before; half a pixel on, the one after, which may not count.
      neighbours: >-
        [[(-(side.n // 2), [side.n - part for part in parts])]
         + ([(side.n - side.n // 2, parts)] if max(parts) > 0 else []) for side, parts in zip(directions, fractions)]
      rows:
        like: this
        each: shift, weights in neighbours[0]
        mode: NEAREST_NEIGHBOR
        scale: [scale_y_n, scale_y_d, 1, 1]
        offset: [offset_y + shift, 0]
        border: [border_y + shift, 0]
        output_type: i8
      corners: >-
        flattened([[(row, down[1], across[0], across[1]) for across in neighbours[1]]
                   for row, down in zip(rows, neighbours[0])])
      terms:
        op: MUL
        each: row, row_weights, shift, column_weights in corners
        input1:
          op: MUL
          input1:
            op: CAST
            input:
              op: RESIZE
              input: row
              mode: NEAREST_NEIGHBOR
              scale: [1, 1, scale_x_n, scale_x_d]
              offset: [0, offset_x + shift]
              border: [0, border_x + shift]
              output_type: i8
            output_type: i32
          input2: {op: CONST, values: column_weights, output_type: i32, output_shape: [1, 1, OW, 1]}
          shift: 0
        input2: {op: CONST, values: row_weights, output_type: i32, output_shape: [1, OH, 1, 1]}
        shift: 0
      output: {op: ADD, fold: terms}
    example: {in_t: i8, out_t: i32, input: 1x2x5x3x_, scale: [22, 2, 4, 10], offset: [0, 3], border: [0, -3],
              output: 1x12x2x3x_}
