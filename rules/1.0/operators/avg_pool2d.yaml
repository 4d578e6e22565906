format: 1
op: AVG_POOL2D
summary: The mean of each window.
extends: [pooling, zero-points, accumulator]
traits: [accumulates]
inputs:
  input: {type: in_out_t, shape: [N, IH, IW, C]}
  input_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  output_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
attributes:
  kernel: [kernel_y, kernel_x]
  stride: [stride_y, stride_x]
  pad: [pad_top, pad_bottom, pad_left, pad_right]
  acc_type: {kind: type, type: acc_t}
outputs:
  output: {type: in_out_t, shape: [N, OH, OW, C]}
types:
  - {in_out_t: f32, acc_t: f32, needs: PRO-FP}
  - {in_out_t: f16, acc_t: [f16, f32], needs: PRO-FP}
  - {in_out_t: bf16, acc_t: f32, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, acc_t: f16, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, acc_t: f16, needs: EXT-FP8E5M2}
  - {in_out_t: i8, acc_t: i32, needs: PRO-INT}
  - {in_out_t: i16, acc_t: i32, needs: EXT-INT16}
let:
  zero_points:
    input_zp: {element: input_zp.element, value: input_zp.value}
    output_zp: {element: output_zp.element, value: output_zp.value}
checks:
  - amends: zero-point
    passes: {in_out_t: i8, output_zp: 1x_ = -128}
    fails: [{output_zp: 1x_ = 1}, {input_zp: 1x_ = -1}]
fixes:
  partial-window:
    summary: >-
      Where the output has room for a last, partial window, the padding grows to hold it. The mean then leaves the
      overhang out, as PyTorch's does; not every framework's does.
    safety: unsafe
  only-accumulator:
    for: attribute/missing
    summary: A missing acc_type becomes the only one that the input's type has.
    safety: safe
    let:
      only: "'i32' if is_integer(in_out_t) else 'f16' if bits(in_out_t) == 8 else 'f32'"
    # With the other attributes there, the missing one is acc_type.
    when: known(kernel + stride + pad) and in_out_t != 'f16'
    message: gave {op} the accumulator {only}
    help: adds acc_type = {only}
    build:
      output: {like: this, acc_type: only}
    example: |
      func.func @main(%x: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
        %zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.avg_pool2d %x, %zp, %zp {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
          : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
        return %y : tensor<1x2x2x2xi8>
      }
  wider-accumulator:
    for: attribute/missing
    summary: A missing acc_type becomes f32 for an input of f16, which could also be summed in f16.
    safety: unsafe
    when: known(kernel + stride + pad) and in_out_t == 'f16'
    message: gave {op} the accumulator f32, where f16 could also be meant
    help: adds acc_type = f32, where f16 could also be meant
    build:
      output: {like: this, acc_type: f32}
    example: |
      func.func @main(%x: tensor<1x4x4x2xf16>) -> tensor<1x2x2x2xf16> {
        %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
        %y = tosa.avg_pool2d %x, %zp, %zp {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
          : (tensor<1x4x4x2xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x2x2x2xf16>
        return %y : tensor<1x2x2x2xf16>
      }
# A float sum may stall or overflow in its accumulator, so only the sign is certain.
range: nonnegative_if(is_float(in_out_t) and input.low >= 0)
example:
  input: 1x8x8x3x_
  kernel: [2, 2]
  stride: [2, 2]
  pad: [0, 0, 0, 0]
  output: 1x4x4x3x_
  input_zp: 1x_ = 0
  output_zp: 1x_ = 0
