format: 1
op: arith.constant
summary: MLIR's own constant, which a graph may have part of the way through a compiler.
needs: FOREIGN-CONSTANTS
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
    message: replaced arith.constant with tosa.const
    help: replaces it with tosa.const
    build:
      output: {op: CONST, values: value}
    example: |
      func.func @main() -> tensor<2xf32> {
        %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
        return %0 : tensor<2xf32>
      }
