format: 1
op: tfl.pseudo_sparse_const
summary: TFLite's compressed constant. Its attribute `value` is only a placeholder of zeros.
attributes:
  compressed_data: constant
  s_param: text
outputs:
  output: {}
fixes:
  tosa-constant:
    for: operator/foreign
    summary: "`tfl.pseudo_sparse_const` becomes a dense `tosa.const`."
    safety: safe
    when: compressed_data.element == output.element and known(densified(compressed_data, s_param, output))
    otherwise: its numbers are not in the file, or do not fit its sparsity parameters
    message: replaced tfl.pseudo_sparse_const with a dense tosa.const
    help: replaces it with a dense tosa.const
    build:
      output: {op: CONST, values: "densified(compressed_data, s_param, output)"}
    example: |
      func.func @main() -> tensor<2x3xf32> {
        %0 = "tfl.pseudo_sparse_const"() <{compressed_data = dense<[1.0, 2.0, 3.0]> : tensor<3xf32>,
          s_param = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], dim_metadata =
            <format = DENSE, dense_size = 2, segments = [], indices = []>,
            <format = SPARSE_CSR, dense_size = 0, segments = [0, 2, 3], indices = [0, 2, 1]>>}>
          : () -> tensor<2x3xf32>
        %1 = "tfl.densify"(%0)
          : (tensor<2x3xf32>) -> tensor<2x3xf32>
        return %1 : tensor<2x3xf32>
      }
