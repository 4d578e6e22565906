format: 1
op: CAST
summary: Converts to another element type.
traits: [casts, elementwise]
inputs:
  input: {type: in_t, shape: S}
outputs:
  output: {type: out_t, shape: S}
types:
  - {in_t: f32, out_t: [f16, i8, i16, i32], needs: PRO-FP}
  - {in_t: f16, out_t: [f32, i8, i16, i32], needs: PRO-FP}
  - {in_t: [i8, i16, i32], out_t: [f16, f32], needs: PRO-FP}
  - {in_t: bool, out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_t: i8, out_t: [bool, i16, i32], needs: PRO-INT}
  - {in_t: i16, out_t: [bool, i8, i32], needs: PRO-INT}
  - {in_t: i32, out_t: [bool, i8, i16], needs: PRO-INT}
  - {in_t: bf16, out_t: [f32, i8, i16, i32], needs: EXT-BF16}
  - {in_t: [f32, i8, i16, i32], out_t: bf16, needs: EXT-BF16}
  - {in_t: fp8e4m3, out_t: [f16, f32], needs: EXT-FP8E4M3}
  - {in_t: [f16, f32], out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: [f16, f32], needs: EXT-FP8E5M2}
  - {in_t: [f16, f32], out_t: fp8e5m2, needs: EXT-FP8E5M2}
  - {in_t: fp8e4m3, out_t: bf16, needs: EXT-BF16 and EXT-FP8E4M3}
  - {in_t: bf16, out_t: fp8e4m3, needs: EXT-BF16 and EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: bf16, needs: EXT-BF16 and EXT-FP8E5M2}
  - {in_t: bf16, out_t: fp8e5m2, needs: EXT-BF16 and EXT-FP8E5M2}
  - {in_t: f64, out_t: Tosa_Tensor_Plus_F64, needs: DEDUCED}
  - {in_t: Tosa_Tensor_Plus_F64, out_t: f64, needs: DEDUCED}
checks:
  - id: nan
    breach: invalid
    summary: A constant that is cast to an integer holds no NaN.
    clause: Precision Requirements
    when: is_float(in_t) and is_integer(out_t) and input.is_constant
    each: index, value in extremes(input)
    require: not is_nan(value)
    message: the input at {index} is NaN, which no integer stands for, so the result is unpredictable
    help: Replace the NaN with the number that it should become.
    passes:
      - {out_t: i32, input: 2x3x_ = 0x7F800000}
      - {out_t: i32}
      - {out_t: f16, input: 2x3x_ = nan}
    fails:
      - {out_t: i32, input: 2x3x_ = nan}
      - {in_t: f16, out_t: i8, input: "2x3x_ = [[1, 2, 3], [4, 5, 0x7E00]]"}
fixes:
  compare-with-zero:
    for: [type/unsupported, type/needs-version]
    summary: A cast of a float to bool becomes a comparison with zero.
    safety: safe
    when: out_t == 'bool' and is_float(in_t)
    build:
      is_zero: {op: EQUAL, input1: input, input2: 0}
      output: {op: LOGICAL_NOT, input1: is_zero}
    example: {in_t: f32, out_t: bool}
  select-one-or-zero:
    for: [type/unsupported, type/needs-version]
    summary: A cast of bool to a float becomes a SELECT between 1 and 0.
    safety: safe
    when: in_t == 'bool' and is_float(out_t) and bits(out_t) >= 16
    build:
      output: {op: SELECT, input1: input, input2: 1, input3: 0, output_type: out_t}
    example: [{in_t: bool, out_t: f16}, {in_t: bool, out_t: f32, input: _, output: _}]
  through-i8:
    for: [type/unsupported, type/needs-version]
    summary: A cast of bool to a float goes through i8, where the target has no such SELECT.
    safety: safe
    when: in_t == 'bool' and is_float(out_t)
    build:
      output: {op: CAST, input: {op: CAST, input: input, output_type: i8}, output_type: out_t}
    example: {in_t: bool, out_t: f16, profile: {forbid: {operators: [SELECT]}}}
  nothing:
    for: type/unsupported
    summary: A cast to the type that a tensor already has goes.
    safety: safe
    when: >-
      in_t == out_t and not input.is_quantized and not output.is_quantized
      and first_known([input.shape == output.shape, true])
    message: removed a cast that changes nothing
    help: removes it, since it changes nothing
    build: {output: input}
    example: {in_t: i32, out_t: i32}
  through-f32:
    for: [type/unsupported, type/needs-version]
    summary: A cast that TOSA lacks between a float and another type goes through f32, where that holds every input.
    safety: safe
    when: >-
      in_t in ['i8', 'i16', 'f16', 'bf16', 'fp8e4m3', 'fp8e5m2'] and out_t != 'f32'
      and (is_float(in_t) or is_float(out_t)) and not input.is_quantized and not output.is_quantized
    build:
      output: {op: CAST, input: {like: this, output_type: f32}, output_type: out_t}
    example:
      - {flags: --extension bf16, in_t: f16, out_t: bf16}
      - {flags: --extension fp8e4m3, in_t: fp8e4m3, out_t: bool}
      - {flags: --extension fp8e5m2, in_t: i16, out_t: fp8e5m2}
  # The next two leave the unsigned type on a RESCALE that is told the sign, from where it can go.
  from-unsigned:
    for: type/unsigned
    prepares: true
    summary: >-
      A cast of ui8 starts with a RESCALE by 1 to i16, which reads 0 to 255 as the frameworks do. TOSA's own CAST would
      read the same bits as signed.
    safety: unsafe
    tolerance: 0
    when: in_t == 'ui8' and out_t != 'ui8' and not output.is_quantized
    message: read the ui8 input of a CAST as 0 to 255, with a RESCALE by 1
    help: reads it as 0 to 255, with a RESCALE by 1
    build:
      wide:
        {op: RESCALE, input: input, input_unsigned: true, output_unsigned: false, input_zp: 0, output_zp: 0,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         double_round: false, output_type: i16}
      output: {op: CAST, input: wide, output_type: out_t, if_needed: true}
    example: [{in_t: ui8, out_t: f32}, {in_t: ui8, out_t: i16}, {in_t: ui8, out_t: i8, input: _, output: _}]
  to-unsigned:
    for: type/unsigned
    prepares: true
    summary: >-
      A cast to ui8 ends with a RESCALE by 1 from i16. Integers wrap. Floats round and saturate as in any CAST, where
      the frameworks truncate.
    safety: unsafe
    tolerance: 0
    when: out_t == 'ui8' and (is_float(in_t) or in_t in ['bool', 'i8', 'i16', 'i32', 'i64']) and not input.is_quantized
    message: wrote the ui8 output of a CAST as 0 to 255, with a RESCALE by 1
    help: writes it as 0 to 255, with a RESCALE by 1
    build:
      bounded: {op: CLAMP, input: input, min_val: 0, max_val: 255, min_fp: 0, max_fp: 255, min_int: 0, max_int: 255}
      narrow: {op: CAST, input: bounded if is_float(in_t) else input, output_type: i16, if_needed: true}
      low_byte: {op: BITWISE_AND, input1: narrow, input2: 255}
      output:
        {op: RESCALE, input: low_byte if is_integer(in_t) else narrow, input_unsigned: false, output_unsigned: true,
         input_zp: 0, output_zp: 0, multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false,
         rounding_mode: SINGLE_ROUND, double_round: false, output_type: ui8}
    example:
      - {in_t: bool, out_t: ui8, input: _, output: _}
      - |
        func.func @main(%x: tensor<64xi32>, %y: tensor<64xf32>) -> (tensor<64xi32>, tensor<64xi32>) {
          %wrapped = tosa.cast %x : (tensor<64xi32>) -> tensor<64xui8>
          %saturated = tosa.cast %y : (tensor<64xf32>) -> tensor<64xui8>
          %a = tosa.cast %wrapped : (tensor<64xui8>) -> tensor<64xi32>
          %b = tosa.cast %saturated : (tensor<64xui8>) -> tensor<64xi32>
          return %a, %b : tensor<64xi32>, tensor<64xi32>
        }
  from-ui16:
    for: type/unsigned
    prepares: true
    summary: A cast of ui16 starts with a RESCALE that subtracts 32768, which is added again in i32.
    tolerance: 0
    when: in_t == 'ui16' and out_t != 'ui16' and not input.is_quantized and not output.is_quantized
    message: read the ui16 input of a CAST as 0 to 65535, with a RESCALE by 1
    help: reads it as 0 to 65535, with a RESCALE by 1
    build:
      centred:
        {op: RESCALE, input: input, input_unsigned: true, output_unsigned: false, input_zp: 32768, output_zp: 0,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         double_round: false, output_type: i16}
      wide: {op: ADD, input1: {op: CAST, input: centred, output_type: i32}, input2: 32768}
      output: {op: CAST, input: wide, output_type: out_t, if_needed: true}
    example: {in_t: ui16, out_t: i32}
  to-ui16:
    for: type/unsigned
    prepares: true
    summary: A cast of an integer to ui16 wraps, and ends with a RESCALE that adds 32768.
    tolerance: 0
    when: out_t == 'ui16' and in_t in ['bool', 'i8', 'i16', 'i32'] and not input.is_quantized and not output.is_quantized
    message: wrote the ui16 output of a CAST as 0 to 65535, with a RESCALE by 1
    help: writes it as 0 to 65535, with a RESCALE by 1
    build:
      centred: {op: BITWISE_XOR, input1: {op: CAST, input: input, output_type: i16, if_needed: true}, input2: -32768}
      output:
        {op: RESCALE, input: centred, input_unsigned: false, output_unsigned: true, input_zp: 0, output_zp: 32768,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         double_round: false, output_type: ui16}
    example: {in_t: i32, out_t: ui16}
  # The attribute is `input_unsigned`, which is all that a later version adds.
  zero-extend:
    for: attribute/needs-version
    summary: A cast with the `input_unsigned` of TOSA 1.1 widens its input to i32, where a BITWISE_AND clears the new bits.
    safety: safe
    when: in_t in ['i8', 'i16'] and not input.is_quantized and not output.is_quantized
    otherwise: "{'only TOSA 1.1 reads ' + in_t + ' as unsigned' if in_t in ['i32', 'i64'] else ''}"
    build:
      wide: {op: BITWISE_AND, input1: {op: CAST, input: input, output_type: i32}, input2: (1 << bits(in_t)) - 1}
      output: {op: CAST, input: wide, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<8xi8>) -> tensor<8xf32> {
        %y = tosa.cast %x {input_unsigned = true} : (tensor<8xi8>) -> tensor<8xf32>
        return %y : tensor<8xf32>
      }
computes: converted(input, out_t)
let:
  # A NaN becomes true. As an integer it is unpredictable, and most devices give 0.
  converted_range: >-
    [0, 1] if out_t == 'bool'
    else [min(max(end, limits(out_t)[0]), limits(out_t)[1]) for end in hull([input.range, [0, 0]])]
    if is_float(in_t) and is_integer(out_t) else input.range
range: converted_range
example: {input: 2x3x_, output: 2x3x_}
