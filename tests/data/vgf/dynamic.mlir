func.func @main(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %0 = tosa.tanh %x : (tensor<?x8xf32>) -> tensor<?x8xf32> loc(fused["body.0"("/home/model.py":12:0), "gate"])
  %1 = tosa.exp %0 : (tensor<?x8xf32>) -> tensor<?x8xf32> loc("model.py":13:0)
  return %1 : tensor<?x8xf32>
}
