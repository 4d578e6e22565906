format: 1
# Templates that no shipped operator extends. They stay as they were released, since users' files may name them.
templates:
  adaptive-pool:
    # The operator takes these as inputs instead.
    extends: pool
    attributes: {kernel: null, stride: null, pad: null}
  add-or-sub:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  bare-convolution:
    # What is left of a convolution for an operator that gives its own inputs and types.
    extends: convolution
    inputs: {input: null, weight: null, bias: null, input_zp: null, weight_zp: null}
    attributes: {pad: null, stride: null, dilation: null, acc_type: null, local_bound: null}
    let: {zero_points: null}
    drop: zero-point
  block-scaled-types:
    more_types:
      - {in_out_t: Tosa_BlockScaled, needs: DEDUCED}
  comparison:
    more_types:
      - {in_t: i64, out_t: bool, needs: EXT-INT64}
  extremum-reduction:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  i32-and-float-types:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  integer-types:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  layout-types:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  logical-shift:
    more_types:
      - {in_out_t: i64, needs: EXT-INT64}
  mixed-weights:
    # Convolutions whose input and weight may be of different float types.
    extends: scaled-zero-points
    inputs:
      input_zp: {shape: [1], constant: unless EXT-DYNAMIC}
      weight_zp: {shape: [1], constant: unless EXT-DYNAMIC}
    more_types:
      - in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        weight_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        out_t: f32
        acc_t: f32
        needs: DEDUCED
      - in_t: [f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        weight_t: [f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        out_t: f16
        acc_t: [f32, bf16]
        needs: DEDUCED
      # Newer than the XML: the conformance generator has these two.
      - in_t: [f16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        weight_t: [f16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        out_t: f16
        acc_t: f16
        needs: DEDUCED
      - in_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        weight_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
        out_t: bf16
        acc_t: [f32, bf16]
        needs: DEDUCED
    let:
      offsets: "[(input, input_zp), (weight, weight_zp)]"
    checks:
      - amends: zero-point
        passes: {in_t: i8, input_zp: 1xi8 = -128, weight_zp: 1xi8 = 0}
        fails: {input_zp: 1xf32 = 1}
      - amends: zero-point-type
        fails: [{weight_zp: 1xf16 = 0}, {input_zp: 1xf16 = 0}]
    example: {input_zp: 1xf32 = 0, weight_zp: 1xf32 = 0}
  shape-operator:
    # The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
    outputs:
      output: {type: shape, shape: [length], constant: always}
    needs: EXT-SHAPE
    example: {flags: --extension shape}
