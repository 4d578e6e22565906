#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x4xf32>, tensor<2x4xi8>) -> (tensor<2x2xf16>, tensor<2x8xi32>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x4xf32>, %arg1: tensor<2x4xi8>):
    %0 = "arith.constant"() <{value = 5.000000e-01 : f32}> : () -> f32
    %1 = "tensor.splat"(%0) : (f32) -> tensor<2x4xf32>
    %2 = "arith.mulf"(%arg0, %1) <{fastmath = #arith.fastmath<nnan>}> : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
    %3 = "math.absf"(%2) <{fastmath = #arith.fastmath<none>}> : (tensor<2x4xf32>) -> tensor<2x4xf32>
    %4 = "arith.cmpf"(%3, %1) <{fastmath = #arith.fastmath<none>, predicate = 11 : i64}> : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xi1>
    %5 = "arith.select"(%4, %arg0, %3) : (tensor<2x4xi1>, tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
    %6 = "tensor.extract_slice"(%5) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 1, 0>, static_sizes = array<i64: 1, 2>, static_strides = array<i64: 1, 2>}> : (tensor<2x4xf32>) -> tensor<2xf32>
    %7 = "tensor.insert_slice"(%6, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_offsets = array<i64: 0, 1>, static_sizes = array<i64: 1, 2>, static_strides = array<i64: 1, 1>}> : (tensor<2xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
    %8 = "tensor.collapse_shape"(%7) <{reassociation = [[0, 1]]}> : (tensor<2x4xf32>) -> tensor<8xf32>
    %9 = "tensor.expand_shape"(%8) <{reassociation = [[0, 1]], static_output_shape = array<i64: 4, 2>}> : (tensor<8xf32>) -> tensor<4x2xf32>
    %10 = "tensor.empty"() : () -> tensor<2x2xf32>
    %11 = "linalg.fill"(%0, %10) <{operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg5: f32, %arg6: f32):
      "linalg.yield"(%arg5) : (f32) -> ()
    }) : (f32, tensor<2x2xf32>) -> tensor<2x2xf32>
    %12 = "linalg.matmul"(%arg0, %9, %11) <{indexing_maps = [#map, #map1, #map2], operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg2: f32, %arg3: f32, %arg4: f32):
      %20 = "arith.mulf"(%arg2, %arg3) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      %21 = "arith.addf"(%arg4, %20) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "linalg.yield"(%21) : (f32) -> ()
    }) : (tensor<2x4xf32>, tensor<4x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %13 = "arith.truncf"(%12) <{roundingmode = 0 : i32}> : (tensor<2x2xf32>) -> tensor<2x2xf16>
    %14 = "arith.addi"(%arg1, %arg1) <{overflowFlags = #arith.overflow<nsw>}> : (tensor<2x4xi8>, tensor<2x4xi8>) -> tensor<2x4xi8>
    %15 = "arith.cmpi"(%14, %arg1) <{predicate = 8 : i64}> : (tensor<2x4xi8>, tensor<2x4xi8>) -> tensor<2x4xi1>
    %16 = "arith.extui"(%15) : (tensor<2x4xi1>) -> tensor<2x4xi32>
    %17 = "arith.extsi"(%14) : (tensor<2x4xi8>) -> tensor<2x4xi32>
    %18 = "arith.shrsi"(%17, %16) : (tensor<2x4xi32>, tensor<2x4xi32>) -> tensor<2x4xi32>
    %19 = "tensor.concat"(%18, %16) <{dim = 1 : i64}> : (tensor<2x4xi32>, tensor<2x4xi32>) -> tensor<2x8xi32>
    "func.return"(%13, %19) : (tensor<2x2xf16>, tensor<2x8xi32>) -> ()
  }) : () -> ()
}) : () -> ()

