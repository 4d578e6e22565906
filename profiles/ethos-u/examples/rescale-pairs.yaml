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
