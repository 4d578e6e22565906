format: 1
op: tosa.reluN
summary: Keeps each element between 0 and a bound. Early releases of LLVM had it beside CLAMP.
inputs:
  input: {type: T, shape: S}
attributes:
  max_int: number
  max_fp: number
outputs:
  output: {type: T, shape: S}
fixes:
  clamp:
    for: operator/foreign
    summary: "`tosa.reluN` becomes a CLAMP from 0."
    safety: safe
    let:
      greatest: max_fp if is_float(T) else min(max_int, limits(T)[1])
    when: (is_float(T) or T in ['i8', 'i16', 'i32']) and not input.is_quantized and not output.is_quantized
    build:
      output:
        {op: CLAMP, input: input, min_val: 0, max_val: greatest, min_fp: 0.0, max_fp: max_fp, min_int: 0,
         max_int: max_int if is_float(T) else greatest}
    example: |
      func.func @main(%x: tensor<20xf32>) -> tensor<20xf32> {
        %0 = "tosa.reluN"(%x) {max_fp = 0.5 : f32, max_int = 0 : i64} : (tensor<20xf32>) -> tensor<20xf32>
        return %0 : tensor<20xf32>
      }
