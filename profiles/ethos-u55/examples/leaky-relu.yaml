format: 1
# More examples for ../leaky-relu.yaml.
examples:
  ethos-u55/wide-leaky-relu:
    passes:
      - [rescale %other, rescale %x, maximum, add]
      # The greater value is also an output.
      - [rescale %other, rescale %x, "-> !narrow {", "-> !wide {", "%y : !narrow", "%chosen : !wide"]
      # The last RESCALE, or one branch, has a scale for each channel.
      - [rescale %other, rescale %x, 256x, 1x, "%y_zp {per_channel = false", "%y_zp {per_channel = true"]
      - [rescale %other, rescale %x, 256x, 1x, "%s33, %x_zp, %zero {per_channel = false", "%s33, %x_zp, %zero {per_channel = true"]
      # The input is i32, or the result is.
      - [rescale %other, rescale %x, "%x: !narrow", "%x: !wide", "%x_zp, %zero", "%zero, %zero",
         "(!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>", "(!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>"]
      - [rescale %other, rescale %x, "%zero, %y_zp", "%zero, %zero", "tensor<1xi8>) -> !narrow", "tensor<1xi32>) -> !wide",
         "-> !narrow {", "-> !wide {", "%y : !narrow", "%y : !wide"]
    fails:
      - [rescale %other, rescale %x, maximum, minimum]
