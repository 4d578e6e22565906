func.func @main(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %0 = "tosa.const"() <{values = dense<[[0.485, 0.456, 0.406]]> : tensor<1x3xf64>}> : () -> tensor<1x3xf64>
  %1 = tosa.cast %0 : (tensor<1x3xf64>) -> tensor<1x3xf32> loc("model.py":14:0)
  %2 = tosa.sub %x, %1 : (tensor<1x3xf32>, tensor<1x3xf32>) -> tensor<1x3xf32> loc("model.py":15:0)
  return %2 : tensor<1x3xf32>
}
