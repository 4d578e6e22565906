format: 1
op: MATMUL
summary: A batch of matrix products.
extends: zero-points
traits: [accumulates]
inputs:
  A: {type: in_t, shape: [N, H, C]}
  B: {type: in_t, shape: [N, C, W]}
  A_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  B_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t, shape: [N, H, W]}
types:
  - {in_t: f32, out_t: f32, needs: PRO-FP}
  - {in_t: f16, out_t: [f16, f32], needs: PRO-FP}
  - {in_t: bf16, out_t: f32, needs: EXT-BF16}
  - {in_t: fp8e4m3, out_t: f16, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: f16, needs: EXT-FP8E5M2}
  - {in_t: i8, out_t: i32, needs: PRO-INT}
  - {in_t: i16, out_t: i48, needs: EXT-INT16}
let:
  zero_points:
    A_zp: {element: A_zp.element, value: A_zp.value}
    B_zp: {element: B_zp.element, value: B_zp.value}
checks:
  # The pseudocode of 1.0.2 inverts this condition. Its own comment, and every other operator, have it as here.
  - amends: zero-point
    passes: {in_t: i8, A_zp: 1x_ = 7}
    fails: [{B_zp: 1x_ = 7}, {A_zp: 1x_ = -1}]
fixes:
  sum-of-products:
    for: [type/unsupported, operator/shape]
    summary: A product of i32, or of i16 into i32, becomes MUL and REDUCE_SUM. All the terms are held at once.
    safety: safe
    when: >-
      [in_t, out_t] in [['i16', 'i32'], ['i32', 'i32'], ['i64', 'i64']] and B.element == in_t
      and first_known([A.shape[-1] == B.shape[-2], true])
      and not A.is_quantized and not B.is_quantized and all(zero.value == 0 for zero in zero_points)
    build:
      rows: {op: RESHAPE, input1: A, shape: "sizes_or_placeholders(A.shape + [1])"}
      columns: {op: RESHAPE, input1: B, shape: "sizes_or_placeholders(B.shape[:-2] + [1] + B.shape[-2:])"}
      terms: {op: MUL, input1: rows, input2: columns, shift: 0, output_type: out_t}
      sums: {op: REDUCE_SUM, input: terms, axis: terms.rank - 2}
      output: {op: RESHAPE, input1: sums, shape: "sizes_or_placeholders(sums.shape[:-2] + sums.shape[-1:])"}
    example: [{in_t: i32, B_t: i32, out_t: i32}, {in_t: i16, B_t: i16, out_t: i32}]
  round-afterwards:
    for: [type/unsupported, type/needs-version]
    summary: A product of bf16 into bf16 is summed in f32 and then cast, as the frameworks do.
    safety: safe
    when: in_t == out_t == 'bf16'
    build:
      output: {op: CAST, input: {like: this, output_type: f32}, output_type: bf16}
    example: {flags: --extension bf16, in_t: bf16, B_t: bf16, out_t: bf16}
  share-right:
    for: operator/shape
    summary: Where B has a batch of 1 to broadcast, the batches of A become the rows of one matrix.
    safety: safe
    when: B.shape[0] == 1 and A.shape[0] > 1
    build:
      rows: {op: RESHAPE, input1: A, shape: "sizes_or_placeholders([1, A.shape[0] * A.shape[1], A.shape[2]])"}
      output:
        op: RESHAPE
        input1: {like: this, A: rows}
        shape: sizes_or_placeholders(A.shape[:2] + B.shape[2:])
    example: {in_t: i8, A: 5x2x3x_, output: 5x2x4x_}
  repeat-left:
    for: operator/shape
    summary: Where A has a batch of 1 to broadcast, it is repeated.
    safety: safe
    when: A.shape[0] == 1 and B.shape[0] > 1
    build:
      # Unlike TILE, CONCAT is spelled alike in every release of MLIR.
      output: {like: this, A: {op: CONCAT, input1: "[A for batch in range(B.shape[0])]", axis: 0}}
    example: {B: 5x3x4x_, output: 5x2x4x_}
  wrap-afterwards:
    for: type/unsupported
    summary: >-
      A product of i8 or i16 into one of those types is summed in i32 and then cast, so it wraps. The inputs are read as
      signed.
    tolerance: 0
    when: >-
      in_t in ['i8', 'i16'] and out_t in ['i8', 'i16'] and not any(x.is_quantized for x in inputs + outputs)
    help: sums it in i32, and wraps the result to {out_t}
    build:
      output: {op: CAST, input: {like: this, output_type: i32}, output_type: out_t}
    example: {in_t: i8, B_t: i8, out_t: i16}
  unsigned:
    for: type/unsigned
    prepares: true
    summary: A product of ui8 is computed in i8, with 128 subtracted from each factor, and zero points of -128.
    tolerance: 0
    when: >-
      A.element == B.element == 'ui8' and out_t in ['i32', 'ui8'] and all(zero.value == 0 for zero in zero_points)
      and not any(x.is_quantized for x in inputs + outputs)
    help: computes it in i8, with 128 subtracted
    build:
      signed:
        {op: RESCALE, each: "factor in [A, B]", input: factor, input_unsigned: true, output_unsigned: false, input_zp: 0,
         output_zp: -128, multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false,
         rounding_mode: SINGLE_ROUND, double_round: false, output_type: i8}
      sums: {op: MATMUL, A: "signed[0]", B: "signed[1]", A_zp: -128, B_zp: -128, output_type: i32}
      output: {op: CAST, input: sums, output_type: out_t, if_needed: true}
    example: {in_t: ui8, B_t: ui8, out_t: i32}
  in-f32:
    for: type/needs-version
    summary: A product into f32 of float types that only TOSA 1.1 multiplies is done in f32, which holds them exactly.
    safety: safe
    when: out_t == 'f32' and all(is_float(x.element) and bits(x.element) in [8, 16, 32] for x in [A, B])
    build:
      wide: {op: CAST, each: "factor in [A, B]", input: factor, output_type: f32, if_needed: true}
      output: {op: MATMUL, A: "wide[0]", B: "wide[1]", A_zp: 0, B_zp: 0}
    example: {flags: --extension fp8e4m3, in_t: fp8e4m3, B_t: fp8e4m3, out_t: f32}
  one-batch:
    for: operator/rank
    summary: Any number of batch dimensions, which TOSA 1.1 broadcasts, is repeated and reshaped to one.
    safety: safe
    let:
      shapes: "[[1 for d in range(output.rank - x.rank)] + x.shape for x in [A, B]]"
      batch: output.shape[:-2]
      # One matrix B serves all the rows of A.
      batches: 1 if product(B.shape[:-2]) == 1 else product(batch)
    when: >-
      known([A.shape, B.shape, output.shape]) and min(A.rank, B.rank) >= 2 and max(A.rank, B.rank) == output.rank
      and all(can_broadcast(sizes) for sizes in zip(shapes[0][:-2], shapes[1][:-2]))
      and output.shape == [max(sizes) for sizes in zip(shapes[0][:-2], shapes[1][:-2])] + [A.shape[-2], B.shape[-1]]
    build:
      repeated:
        op: TILE
        each: factor, shape in zip([A, B], shapes)
        input1: {op: RESHAPE, input1: factor, shape: shape, if_needed: true}
        multiples: "[wanted // size for wanted, size in zip(batch, shape)] + [1, 1]"
      left: A if shapes[0][:-2] == batch else repeated[0]
      right: B if shapes[1][:-2] == batch or batches == 1 else repeated[1]
      products:
        like: this
        A: {op: RESHAPE, input1: left, shape: [batches, "left.size // batches // A.shape[-1]", "A.shape[-1]"]}
        B: {op: RESHAPE, input1: right, shape: "[batches] + B.shape[-2:]"}
      output: {op: RESHAPE, input1: products, shape: output.shape}
    example: [{A: 2x3x_, B: 3x4x_, output: 2x4x_}, {A: 5x1x2x3x_, B: 6x3x4x_, output: 5x6x2x4x_}]
multiplications: output.size * C
range: >-
  product_range(product_range(A.range, B.range), [1, A.shape[-1]])
  if is_integer(out_t) and all(zero.value == 0 for zero in zero_points) else limits(out_t)
example: {A: 1x2x3x_, B: 1x3x4x_, A_zp: 1x_ = 0, B_zp: 1x_ = 0, output: 1x2x4x_}
