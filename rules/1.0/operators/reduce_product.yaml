format: 1
op: REDUCE_PRODUCT
summary: The product along an axis.
extends: [reduced-shape, narrow-reduction]
inputs:
  input: {type: in_out_t, min_rank: 1}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
fixes:
  halves:
    for: type/unsupported
    summary: A product of i32 becomes a MUL of two halves, until one element is left. It wraps as MUL does.
    safety: safe
    let:
      depth: input.shape[axis]
      levels: bit_length(depth - 1)
    when: in_out_t == 'i32' and known(input.shape) and not input.is_quantized and not output.is_quantized
    build:
      padded:
        op: PAD
        input1: input
        padding: with_item([0 for side in range(2 * rank)], 2 * axis + 1, (1 << levels) - depth)
        pad_const: 1
        if_needed: true
      output:
        op: MUL
        each: half in [1 << level for level in range(levels)][::-1]
        chain: padded
        input1: {op: SLICE, input1: previous, start: "[0 for size in input.shape]", size: "with_item(input.shape, axis, half)"}
        input2:
          op: SLICE
          input1: previous
          start: with_item([0 for size in input.shape], axis, half)
          size: with_item(input.shape, axis, half)
        shift: 0
    example: {in_out_t: i32, input: 2x5x_}
range: nonnegative_if(is_float(in_out_t) and input.low >= 0)
example: {input: 2x3x_, axis: 1, output: 2x1x_}
