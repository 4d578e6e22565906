func.func @main(%x: tensor<1x4x4x2xf32>) -> (tensor<1x4x4x2xf32>, tensor<1x4x4x2xf32>) attributes {tf.entry_function = {inputs = "image", outputs = "sum,early"}} {
  %a = "tosa.const"() <{values = dense<2.0> : tensor<1x4x4x2xf32>}> : () -> tensor<1x4x4x2xf32>
  %b = "tosa.const"() <{values = dense<3.0> : tensor<1x4x4x2xf32>}> : () -> tensor<1x4x4x2xf32>
  %0 = tosa.add %x, %a : (tensor<1x4x4x2xf32>, tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  %1 = tosa.custom %0 {domain_name = "com.arm.VulkanCustomShader", operator_name = "blur", implementation_attrs = "{\22entry_point\22:\22main\22,\22is_vkshader\22:true,\22workgroup_sizes\22:[1,1,1],\22input_0_binding\22:0,\22input_0_descriptorset\22:0,\22input_0_vkdescriptortype\22:\22VK_DESCRIPTOR_TYPE_TENSOR_ARM\22,\22input_0_vkformat\22:\22VK_FORMAT_R32_SFLOAT\22,\22output_0_binding\22:1,\22output_0_descriptorset\22:0,\22output_0_vkdescriptortype\22:\22VK_DESCRIPTOR_TYPE_TENSOR_ARM\22,\22output_0_vkformat\22:\22VK_FORMAT_R32_SFLOAT\22}"} : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  %2 = tosa.sub %1, %b : (tensor<1x4x4x2xf32>, tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %2, %0 : tensor<1x4x4x2xf32>, tensor<1x4x4x2xf32>
}
