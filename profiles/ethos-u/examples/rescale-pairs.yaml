format: 1
# More examples for ../rescale-pairs.yaml.
examples:
  ethos-u/rescale-pair:
    passes:
      - {in_t: i32, out_t: i32}
      # The scaled input is also an output, or has no user.
      - [maximum, add, "return %sum", "return %scaled"]
      - ["maximum %scaled", "add %y"]
      # The merged shift would be too small for the input, or above 62.
      - [maximum, add, dense<33>, dense<28>]
      - [maximum, add, dense<1073741824>, dense<1>, dense<1717986854>, dense<3>, dense<10>, dense<30>]
      # The first RESCALE clips to i8.
      - [maximum, add, "tensor<1xi32>) -> !wide\n  %scaled", "tensor<1xi8>) -> !narrow\n  %scaled",
         "%z0, %zero", "%z0, %z0", "%s1, %zero", "%s1, %z0", "(!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>",
         "(!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>"]
      # An i16 that is not widened exactly has too many values to try.
      - [maximum, add, "= i8", "= i16", dense<-5>, dense<0>, dense<10>, dense<16>, dense<1073741824>, dense<1073741825>]
      - [maximum, add, "= i8", "= i16", dense<-5>, dense<0>, dense<10>, dense<31>]
      - [maximum, add, "= i8", "= i32", dense<-5>, dense<0>, dense<10>, dense<30>]
    fails:
      - [maximum, sub]
      - [maximum, add, DOUBLE_ROUND, SINGLE_ROUND]
      # Rounding twice changes none of the 256 results.
      - [maximum, add, dense<1717986854>, dense<1610612736>]
      # The first RESCALE does more than widen.
      - [maximum, add, dense<1073741824>, dense<1500000001>]
      - [maximum, add, dense<33>, dense<29>]
      - [maximum, add, dense<1073741824>, dense<1>, dense<1717986854>, dense<3>, dense<10>, dense<29>]
      - [maximum, add, "= i8", "= i16", dense<-5>, dense<0>, dense<10>, dense<16>]
      - [maximum, add, "= i8", "= i16", dense<-5>, dense<0>, dense<10>, dense<30>, dense<33>, dense<31>]
  ethos-u/shifted-rescale:
    passes:
      # The scaled input is also an output, or has no user.
      - [maximum, add, "return %sum", "return %scaled"]
      - ["maximum %scaled", "add %y"]
      # Other operators widen or shift.
      - [maximum, add, logical_left_shift, sub]
      - [maximum, add, "cast %x : (tensor<256xi16>)",
         "rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false,
          input_unsigned = false, output_unsigned = false}
          : (tensor<256xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi32>)",
         "%wide =", "%z = \"tosa.const\"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>\n  %wide ="]
      # The input is not i16, or the result is not i32.
      - [maximum, add, xi16, xi8]
      - ["%zero, %zero", "%zero, %s", "tensor<1xi32>) -> !wide\n  %sum = tosa.maximum %scaled, %y : (!wide, !wide) -> !wide",
         "tensor<1xi8>) -> tensor<256xi8>\n  %shape = tosa.const_shape {values = dense<256> : tensor<1xindex>} : () -> !tosa.shape<1>
          %sum = tosa.reshape %scaled, %shape : (tensor<256xi8>, !tosa.shape<1>) -> tensor<256xi8>", "%sum : !wide", "%sum : tensor<256xi8>",
         "-> !wide {", "-> tensor<256xi8> {"]
      # The shift loses a bit, or leaves too small a shift for an i16.
      - [maximum, add, dense<15>, dense<17>]
      - [maximum, add, dense<38>, dense<30>]
    fails:
      - [maximum, sub, dense<15>, dense<16>, dense<38>, dense<32>, DOUBLE_ROUND, SINGLE_ROUND]
      - [dense<15>, dense<0>, "%sum = tosa.maximum %scaled, %y : (!wide, !wide)",
         "%shape = tosa.const_shape {values = dense<256> : tensor<1xindex>} : () -> !tosa.shape<1>
          %sum = tosa.reshape %scaled, %shape : (!wide, !tosa.shape<1>)"]
  ethos-u/unsigned-rescale-pair:
    passes:
      # The first RESCALE subtracts more, scales, or reads another type.
      - [dense<-27>, dense<-29>]
      - [dense<-27>, dense<-28>, dense<30>, dense<29>]
      - [dense<-27>, dense<-28>, dense<30>, dense<31>]
      - [dense<-27>, dense<-28>, input_unsigned = true, input_unsigned = false]
      - [dense<-27>, dense<-128>, "%x: !image", "%x: tensor<256xi16>",
         "dense<100> : tensor<1xi8>}> : () -> tensor<1xi8>", "dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>",
         "true, output_unsigned = false}\n    : (!image, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>",
         "true, output_unsigned = false}\n    : (tensor<256xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>"]
      # Its result is also an output.
      - [dense<-27>, dense<-28>, "return %y", "return %signed"]
      # The second RESCALE is already unsigned on one side, or gives i32.
      - [dense<-27>, dense<-28>, input_unsigned = false, input_unsigned = true]
      - [dense<-27>, dense<-28>, "false, output_unsigned = false", "false, output_unsigned = true"]
      - [dense<-27>, dense<-28>, "%z2, %z1", "%z2, %zero", "-> !image {", "-> tensor<256xi32> {",
         "%y =", "%zero = \"tosa.const\"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>\n  %y =",
         "tensor<1xi8>) -> !image\n  return %y : !image", "tensor<1xi32>) -> tensor<256xi32>\n  return %y : tensor<256xi32>"]
    fails:
      - [dense<100>, dense<-128>, dense<-27>, dense<0>, dense<9>, dense<-9>]
      # The signed value is an i16.
      - [dense<100>, dense<-128>, "%z0, %z1", "%z0, %z2", "dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>",
         "dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>", "tensor<1xi8>) -> !image\n  %y", "tensor<1xi16>) -> tensor<256xi16>\n  %y",
         "(!image, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>)",
         "(tensor<256xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>)"]
