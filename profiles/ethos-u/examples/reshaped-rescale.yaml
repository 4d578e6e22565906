format: 1
# More examples for ../reshaped-rescale.yaml.
examples:
  ethos-u/reshaped-rescale:
    passes:
      # The RESHAPE's result is also an output, or has no user.
      - [maximum, add, 3x4, 1x4, "return %sum", "return %row"]
      - [maximum, add, 3x4, 1x4, "%y, %row", "%y, %y"]
      # The RESCALE has another user, has a scale for each channel, or does not widen.
      - [maximum, add, "-> tensor<3x4xi32> {", "-> tensor<4xi32> {", "%sum : tensor<3x4xi32>", "%wide : tensor<4xi32>"]
      - [maximum, add, 4x, 1x, "[1, 4]", "[1, 1]", per_channel = false, per_channel = true]
      - [maximum, add, 4xi8, 4xi32, "%s, %s", "%s, %zero", "tensor<1xi8>, tensor<1xi8>", "tensor<1xi8>, tensor<1xi32>"]
      # Another operator stands before the sum, or a second RESCALE before no sum.
      - [maximum, add, "%sum = tosa.add %y, %row",
         "%abs = tosa.abs %row : (tensor<1x4xi32>) -> tensor<1x4xi32>\n  %sum = tosa.add %y, %abs"]
      - ["%y, %row", "%y, %scaled", "%sum =", &second_rescale
         "%scaled = tosa.rescale %row, %m, %s1, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<1x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x4xi32>\n  %sum =",
         "%zero =", &second_shift
         "%s1 = \"tosa.const\"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>\n  %zero ="]
      # The RESCALE gives i8.
      - ["%s, %zero", "%s, %s", "tensor<1xi32>) ->", "tensor<1xi8>) ->", "<4xi32", "<4xi8", "<1x4xi32", "<1x4xi8",
         maximum, add, "%y, %row", "%y, %scaled", "%sum =", *second_rescale, "%zero =", *second_shift,
         "%s1, %zero", "%s1, %s", "(tensor<1x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>",
         "(tensor<1x4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>", "tensor<1x4xi8>) -> tensor<3", "tensor<1x4xi32>) -> tensor<3"]
    fails:
      - [maximum, add, "%y, %row", "%y, %scaled", "%sum =", *second_rescale, "%zero =", *second_shift]
      - [maximum, sub, "%y, %row", "%y, %scaled", "%sum =", *second_rescale, "%zero =", *second_shift,
         4xi8, 4xi16, dense<11>, dense<16>, "%s, %s", "%s, %z", "tensor<1xi8>, tensor<1xi8>", "tensor<1xi8>, tensor<1xi16>",
         "%wide =", "%z = \"tosa.const\"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>\n  %wide ="]
      # Two RESCALEs come before the RESHAPE.
      - [maximum, sub, "%zero =", *second_shift, "%row = tosa.reshape %wide",
         "%scaled = tosa.rescale %wide, %m, %s1, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
          %row = tosa.reshape %scaled"]
