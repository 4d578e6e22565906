func.func @main(%x: tensor<2xi8>) -> (tensor<2xi8>, tensor<3xi8>) {
  %0:2 = tosa.custom %x {domain_name = "acme", operator_name = "split", implementation_attrs = "at=2"} : (tensor<2xi8>) -> (tensor<2xi8>, tensor<3xi8>)
  %1 = tosa.custom %0#0 {domain_name = "acme", operator_name = "aa", implementation_attrs = ""} : (tensor<2xi8>) -> tensor<2xi8>
  return %1, %0#1 : tensor<2xi8>, tensor<3xi8>
}
