format: 1
op: FLOOR
summary: Rounds each element down.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
fixes:
  nothing:
    for: type/unsupported
    summary: On integers it changes nothing, and goes.
    safety: safe
    when: is_integer(in_out_t) and same_type(input1, output) and not output.is_quantized
    message: removed a {op} of integers
    help: removes it, since it changes nothing
    build: {output: input1}
    example: {in_out_t: i32}
range: "[input1.low // 1, input1.high]"
example: {input1: 2x3x_, output: 2x3x_}
