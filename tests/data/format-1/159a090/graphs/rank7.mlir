func.func @main(%x: tensor<1x1x1x1x1x1x2xbf16>) -> tensor<1x1x1x1x1x1x2xbf16> {
  %y = tosa.exp %x : (tensor<1x1x1x1x1x1x2xbf16>) -> tensor<1x1x1x1x1x1x2xbf16>
  return %y : tensor<1x1x1x1x1x1x2xbf16>
}
