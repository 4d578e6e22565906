format: 1
op: TRANSPOSE_CONV2D
summary: A transposed two-dimensional convolution.
extends: [zero-points, accumulator]
traits: [accumulates]
inputs:
  input: {type: in_t, shape: [N, IH, IW, IC]}
  weight: {type: weight_t, shape: [OC, KH, KW, IC]}
  bias: {type: out_t, shape: [BC]}
  input_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  weight_zp: {type: weight_t, shape: [1], constant: unless EXT-DYNAMIC}
attributes:
  out_pad: [out_pad_top, out_pad_bottom, out_pad_left, out_pad_right]
  stride: [stride_y, stride_x]
  acc_type: {kind: type, type: acc_t}
  local_bound: {kind: bool, default: false}
outputs:
  output: {type: out_t, shape: [N, OH, OW, OC]}
types:
  - {in_t: f32, weight_t: f32, out_t: f32, acc_t: f32, needs: PRO-FP}
  - {in_t: f16, weight_t: f16, out_t: f16, acc_t: [f16, f32], needs: PRO-FP}
  - {in_t: bf16, weight_t: bf16, out_t: bf16, acc_t: f32, needs: EXT-BF16}
  - {in_t: fp8e4m3, weight_t: fp8e4m3, out_t: f16, acc_t: f16, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, weight_t: fp8e5m2, out_t: f16, acc_t: f16, needs: EXT-FP8E5M2}
  - {in_t: i8, weight_t: i8, out_t: i32, acc_t: i32, needs: PRO-INT}
  - {in_t: i8, weight_t: i4, out_t: i32, acc_t: i32, needs: EXT-INT4}
  - {in_t: i16, weight_t: i8, out_t: i48, acc_t: i48, needs: EXT-INT16}
let:
  channels: OC
  zero_points:
    input_zp: {element: input_zp.element, value: input_zp.value}
    weight_zp: {element: weight_zp.element, value: weight_zp.value}
  sides:
    height: {size: IH, out: OH, kernel: KH, step: stride_y, before: out_pad_top, after: out_pad_bottom}
    width: {size: IW, out: OW, kernel: KW, step: stride_x, before: out_pad_left, after: out_pad_right}
limits:
  MAX_KERNEL: [KH, KW, out_pad_top, out_pad_bottom, out_pad_left, out_pad_right]
  MAX_STRIDE: [stride_y, stride_x]
checks:
  - amends: zero-point
    passes: {in_t: i8, input_zp: 1x_ = -128}
    fails: [{input_zp: 1x_ = 1}, {weight_zp: 1x_ = -1}]
  - id: bias-length
    summary: The bias has one element for each output channel, or one for all.
    clause: ERROR_IF
    breach: invalid
    require: BC == channels or BC == 1
    let:
      or_one: "'' if channels == 1 else 'or 1'"
    message: the bias has {BC} elements, but must have {channels} {or_one}
    help: Give it one element for each output channel.
    passes: [{}, {bias: 1x_}]
    fails: [{bias: 5x_}, {bias: 7x_}, {bias: 2x_}, {bias: "0x_"}]
  - id: stride-positive
    summary: Each stride is at least 1.
    clause: ERROR_IF
    breach: invalid
    require: stride_y >= 1 and stride_x >= 1
    message: the stride is {stride}, but must be at least 1
    help: A stride of 1 leaves no gap between the input's elements.
    passes: {stride: [1, 1], output: 1x11x11x6x_}
    fails: [{stride: [0, 2]}, {stride: [2, 0]}]
  - id: crop-below-kernel
    summary: Negative padding crops less than the kernel's size.
    clause: ERROR_IF
    breach: invalid
    each: side, * in sides
    require: before > -kernel and after > -kernel
    message: the out_pad of the {side} is {[before, after]}, but must be above {-kernel} for a kernel of {kernel}
    help: Crop the rest with a SLICE.
    passes: [{out_pad: [-2, 2, 0, 0]}, {out_pad: [0, 0, 2, -2]}]
    fails: [{out_pad: [-3, 3, 0, 0]}, {out_pad: [0, 0, 3, -3]}]
  - id: output-not-empty
    summary: Cropping leaves at least one element.
    clause: tensor_size
    breach: invalid
    after: [stride-positive, crop-below-kernel]
    each: side, * in sides
    let:
      uncropped: (size - 1) * step + kernel
    require: uncropped + before + after >= 1
    message: out_pad {[before, after]} leaves nothing of the output's {side} of {uncropped}
    help: Crop less.
    passes: {input: 1x2x9x3x_, out_pad: [-2, -2, 0, 0], output: 1x1x19x6x_}
    fails:
      - {input: 1x1x9x3x_, out_pad: [-2, -1, 0, 0]}
      - {flags: --profile dialect, input: 1x9x1x3x_, out_pad: [0, 0, -2, -1], output: "1x19x?x6x_"}
  - id: output-size
    summary: The output's size follows from the input, the stride, the kernel and the padding.
    clause: ERROR_IF
    breach: invalid
    after: output-not-empty
    each: side, * in sides
    require: out == (size - 1) * step + before + after + kernel
    message: >-
      the output's {side} is {out}, but an input of {size} with stride {step}, a kernel of {kernel} and out_pad
      {[before, after]} gives {(size - 1) * step + before + after + kernel}
    help: >-
      Give the output the height and width
      {[(each.size - 1) * each.step + each.before + each.after + each.kernel for each in sides]}, or change out_pad.
    fails: [{output: 1x18x19x6x_}, {output: 1x19x20x6x_}]
  - id: output-reachable
    summary: Where the input's or the kernel's size is dynamic, some size gives the output's.
    clause: ERROR_IF
    breach: invalid
    each: side, * in sides
    require: >-
      known([size, kernel]) or (out - before - after >= (first_known([size, 1]) - 1) * step + first_known([kernel, 1])
      and (out - before - after - kernel) % step == 0)
    let:
      dynamic_part: "'kernel' if known(size) else 'input'"
    message: >-
      the output's {side} is {out}, which no {dynamic_part} gives with stride {step} and out_pad
      {[before, after]}
    help: Give the output another size, or a dynamic one.
    passes:
      - {flags: --profile dialect, weight: "6x?x3x3x_", out_pad: [1, 1, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [8, 8, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [1, 1, 0, 0]}
    fails:
      - {flags: --profile dialect, weight: "6x?x3x3x_", out_pad: [2, 1, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [1, 0, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [9, 9, 0, 0]}
fixes:
  crop:
    for: crop-below-kernel
    summary: What a negative out_pad may not crop is cropped by a SLICE.
    safety: safe
    let:
      allowed: "[max(amount, 1 - kernel) for amount, kernel in zip(out_pad, [KH, KH, KW, KW])]"
      rest: "[new - old for new, old in zip(allowed, out_pad)]"
      kept: "[(each.size - 1) * each.step + each.before + each.after + each.kernel for each in sides]"
      corner: "[0, rest[0], rest[2], 0]"
      sizes: sizes_or_placeholders([N, kept[0], kept[1], OC])
    when: known(kept) and min(kept) >= 1 and min(stride) >= 1 and not output.is_quantized
    message: changed out_pad to {allowed}, and cropped the rest with a SLICE
    help: changes out_pad to {allowed}, and crops the rest with a SLICE
    build:
      larger: {like: this, out_pad: allowed}
      output: {op: SLICE, input1: larger, start: corner, size: sizes}
    example: {out_pad: [-4, -1, 1, -5], output: 1x14x15x6x_}
  in-f32:
    for: type/needs-version
    summary: A convolution into f32 of float types that only TOSA 1.1 takes is done in f32, which holds them exactly.
    safety: safe
    when: output.element == 'f32' and all(is_float(x.element) and bits(x.element) in [8, 16, 32] for x in [input, weight])
    build:
      wide: {op: CAST, each: "factor in [input, weight]", input: factor, output_type: f32, if_needed: true}
      output: {like: this, input: "wide[0]", weight: "wide[1]", input_zp: 0, weight_zp: 0, output_type: f32}
    example: {in_t: f16, weight_t: f32, out_t: f32, acc_t: f32}
multiplications: input.size * KH * KW * OC
example:
  input: 1x9x9x3x_
  weight: 6x3x3x3x_
  bias: 6x_
  input_zp: 1x_ = 0
  weight_zp: 1x_ = 0
  out_pad: [0, 0, 0, 0]
  stride: [2, 2]
  output: 1x19x19x6x_
