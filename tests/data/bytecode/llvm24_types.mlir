func.func @main(%a: tuple<tf32, f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E8M0FNU, token, f128>, %b: memref<2x3xf32>) {
  "x.values"() <{property = 1 : i32}> {bits = dense<[true, false, true]> : tensor<3xi1>, mx = dense<tensor<2x!tosa.mxint8> : [1 : i8, -2 : i8]>, builtin_mx = dense<[1, -2]> : tensor<2xmxi8>, small = dense<[0.5, -6.0]> : tensor<2xf4E2M1FN>} : () -> ()
  return
}
