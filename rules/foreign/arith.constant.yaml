format: 1
op: arith.constant
summary: MLIR's own constant, which a graph may have part of the way through a compiler.
needs: DIALECT
traits: [constant]
attributes:
  value: constant
outputs:
  output: {constant: always}
fixes:
  tosa-constant:
    for: operator/foreign
    summary: "`arith.constant` of a tensor becomes `tosa.const`."
    safety: safe
    # The constant's own type is an error already, so nothing else would stop a `tosa.const` that MLIR cannot parse.
    let: {element: value.element}
    when: element == 'bool' or is_float(element) or (element != 'index' and bits(element) in [4, 8, 16, 32, 48, 64])
    otherwise: tosa.const has no {element}
    message: replaced arith.constant with tosa.const
    help: replaces it with tosa.const
    build:
      output: {op: CONST, values: value}
    example: |
      func.func @main() -> tensor<2xf32> {
        %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
        return %0 : tensor<2xf32>
      }
