format: 1
op:
  [arith.extf, arith.extsi, arith.extui, arith.fptosi, arith.fptoui, arith.index_cast, arith.sitofp, arith.truncf,
   arith.trunci, arith.uitofp]
summary: Converts each element to another type.
inputs:
  operand: {type: in_t, shape: S}
attributes:
  # 0 is to the nearest, with ties to even, as in TOSA.
  roundingmode: {kind: int, default: 0}
outputs:
  result: {type: out_t, shape: S}
let:
  integers: "['i8', 'i16', 'i32', 'i64']"
  is_from_unsigned: op in ['arith.extui', 'arith.uitofp']
  is_from_integer: is_from_unsigned or op in ['arith.extsi', 'arith.sitofp']
  # TOSA leaves open whether an 8-bit float saturates.
  is_to_plain: out_t in integers + ['f16', 'bf16', 'f32', 'f64'] and roundingmode == 0
fixes:
  cast:
    for: operator/foreign
    summary: It becomes a CAST, where that reads and rounds alike.
    safety: safe
    when: >-
      is_to_plain and (
        op == 'arith.extf' and is_float(in_t) and is_float(out_t)
        or op == 'arith.truncf' and in_t == 'f64' and out_t == 'f32'
        or op in ['arith.extsi', 'arith.sitofp', 'arith.trunci'] and in_t in integers
        or is_from_unsigned and (in_t == 'bool' or in_t in integers and operand.is_nonnegative))
    build: &cast
      result: {op: CAST, input: operand, output_type: out_t}
    example: |
      func.func @main(%x: tensor<20xi8>) -> tensor<20xi32> {
        %0 = arith.extsi %x : tensor<20xi8> to tensor<20xi32>
        return %0 : tensor<20xi32>
      }
  narrow:
    for: operator/foreign
    summary: "`arith.truncf` to f16 or bf16 becomes a CAST, which a device may round towards zero."
    safety: unsafe
    tolerance: 0
    when: op == 'arith.truncf' and is_to_plain and is_float(in_t) and is_float(out_t)
    help: replaces it with CAST, which a device may round towards zero
    build: *cast
    example: {out_t: f16}
  zero-extend:
    for: operator/foreign
    summary: An unsigned integer is widened by a CAST, and a BITWISE_AND clears the new bits.
    safety: safe
    let:
      wide_t: "'i32' if is_float(out_t) else out_t"
    when: is_from_unsigned and is_to_plain and in_t in integers and bits(in_t) < bits(wide_t)
    otherwise: "{'TOSA has no unsigned ' + in_t if is_from_unsigned and in_t in integers else ''}"
    build:
      wide: {op: BITWISE_AND, input1: {op: CAST, input: operand, output_type: wide_t}, input2: (1 << bits(in_t)) - 1}
      result: {op: CAST, input: wide, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<20xi8>) -> tensor<20xf32> {
        %0 = arith.uitofp %x : tensor<20xi8> to tensor<20xf32>
        return %0 : tensor<20xf32>
      }
  signed-bit:
    for: operator/foreign
    summary: A bool that is read as signed is -1 or 0, and becomes a SELECT between them.
    safety: safe
    when: op in ['arith.extsi', 'arith.sitofp'] and in_t == 'bool' and is_to_plain
    build:
      result: {op: SELECT, input1: operand, input2: -1, input3: 0, output_type: out_t}
    example: |
      func.func @main(%x: tensor<20xi1>) -> tensor<20xi8> {
        %0 = arith.extsi %x : tensor<20xi1> to tensor<20xi8>
        return %0 : tensor<20xi8>
      }
  lowest-bit:
    for: operator/foreign
    summary: A truncation to bool becomes a CAST of the lowest bit.
    safety: safe
    when: op == 'arith.trunci' and in_t in integers and out_t == 'bool'
    build:
      result: {op: CAST, input: {op: BITWISE_AND, input1: operand, input2: 1}, output_type: bool}
    example: |
      func.func @main(%x: tensor<20xi8>) -> tensor<20xi1> {
        %0 = arith.trunci %x : tensor<20xi8> to tensor<20xi1>
        return %0 : tensor<20xi1>
      }
  towards-zero:
    for: operator/foreign
    summary: >-
      A float is rounded towards zero by FLOOR and CEIL before its CAST, which would round to the nearest. NaN becomes 0,
      since it spoils one element in arith and the whole graph in TOSA.
    safety: safe
    when: >-
      is_float(in_t) and (op == 'arith.fptosi' and out_t in integers or op == 'arith.fptoui' and out_t in ['i8', 'i16'])
    build:
      whole:
        op: SELECT
        input1: {op: GREATER, input1: operand, input2: 0}
        input2: {op: FLOOR, input1: operand}
        input3: {op: SELECT, input1: {op: GREATER, input1: 0, input2: operand}, input2: {op: CEIL, input1: operand}, input3: 0}
      # A CAST of a float saturates as signed, and one of an integer keeps the low bits.
      wide: {op: CAST, input: whole, output_type: "'i32' if op == 'arith.fptoui' else out_t"}
      result: {op: CAST, input: wide, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<20xf32>) -> tensor<20xi32> {
        %0 = arith.fptosi %x : tensor<20xf32> to tensor<20xi32>
        return %0 : tensor<20xi32>
      }
example: {operand: 4x5x_, result: 4x5x_}
