func.func @main(%a: tensor<1x2x2x1xi16>, %h: tensor<2xbf16>, %e: tensor<2xf8E4M3FN>, %r: tensor<1x2x2xf32>)
    -> (tensor<1x2x2x1xi48>, tensor<17xi48>, tensor<17xi1>, tensor<2x2xi1>, tensor<2xbf16>, tensor<3xf8E4M3FN>,
        tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<2x2xi32>, tensor<1x4x4x1xi16>) {
  %weight = "tosa.const"() <{values = dense<-3> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1xi8>
  %bias = "tosa.const"() <{values = dense<-5> : tensor<1xi48>}> : () -> tensor<1xi48>
  %zero8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero16 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %conv = tosa.conv2d %a, %weight, %bias, %zero16, %zero8 {acc_type = i48, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
    : (tensor<1x2x2x1xi16>, tensor<1x1x1x1xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x2x2x1xi48>
  %wide = "tosa.const"() <{values = dense<[-140737488355328, 140737488355327, -2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]> : tensor<17xi48>}> : () -> tensor<17xi48>
  %mask = "tosa.const"() <{values = dense<[1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]> : tensor<17xi1>}> : () -> tensor<17xi1>
  %flags = "tosa.const"() <{values = dense<[[true, true], [false, true]]> : tensor<2x2xi1>}> : () -> tensor<2x2xi1>
  %clamped = tosa.clamp %h {min_val = -0.5 : bf16, max_val = 0.25 : bf16, nan_mode = IGNORE} : (tensor<2xbf16>) -> tensor<2xbf16>
  %padding = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %filler = "tosa.const"() <{values = dense<-2.0> : tensor<1xf8E4M3FN>}> : () -> tensor<1xf8E4M3FN>
  %padded = tosa.pad %e, %padding, %filler : (tensor<2xf8E4M3FN>, !tosa.shape<2>, tensor<1xf8E4M3FN>) -> tensor<3xf8E4M3FN>
  %real, %imaginary = tosa.fft2d %r, %r {inverse = true} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  %sevens = "tosa.const"() <{values = dense<7> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %scale = tosa.const_shape {values = dense<[4, 2, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<-1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %resized = tosa.resize %a, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (tensor<1x2x2x1xi16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xi16>
  return %conv, %wide, %mask, %flags, %clamped, %padded, %imaginary, %real, %sevens, %resized
    : tensor<1x2x2x1xi48>, tensor<17xi48>, tensor<17xi1>, tensor<2x2xi1>, tensor<2xbf16>, tensor<3xf8E4M3FN>,
      tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<2x2xi32>, tensor<1x4x4x1xi16>
}
