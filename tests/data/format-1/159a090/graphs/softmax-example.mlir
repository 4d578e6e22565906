func.func @main(%input_list_0: tensor<1x1025xi8>) -> tensor<1x1025xi8> {
  %output_list_0 = "tosa.custom"(%input_list_0) <{operator_name = "softmax", domain_name = "com.example", implementation_attrs = ""}> : (tensor<1x1025xi8>) -> tensor<1x1025xi8>
  return %output_list_0 : tensor<1x1025xi8>
}
