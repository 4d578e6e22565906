"builtin.module"() <{sym_name = "model", sym_visibility = "public"}> ({
  "func.func"() <{arg_attrs = [{tosa.tensor_name = "in"}], function_type = (tensor<2xi8>) -> tensor<2xi8>, res_attrs = [{tosa.tensor_name = "out"}], sym_name = "helper", sym_visibility = "private"}> ({
  ^bb0(%arg12: tensor<2xi8>):
    "func.return"(%arg12) : (tensor<2xi8>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<?x?x?x?xi8>, tensor<?x?x?x?xi1>, tensor<?x?x?xf32>, tensor<1x1x1x1x1xi8>, tensor<1x1xi8>, i8, tensor<2xi8>, tensor<4x2xi32>, i32, tensor<?x?x?xi8>, tensor<?xi32>, tensor<1x1x1x1xi8>) -> (), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<?x?x?x?xi8>, %arg1: tensor<?x?x?x?xi1>, %arg2: tensor<?x?x?xf32>, %arg3: tensor<1x1x1x1x1xi8>, %arg4: tensor<1x1xi8>, %arg5: i8, %arg6: tensor<2xi8>, %arg7: tensor<4x2xi32>, %arg8: i32, %arg9: tensor<?x?x?xi8>, %arg10: tensor<?xi32>, %arg11: tensor<1x1x1x1xi8>):
    %0 = "arith.constant"() <{value = dense<[1, -2]> : tensor<2xi8>}> : () -> tensor<2xi8>
    %1 = "func.call"(%arg6) <{callee = @helper}> : (tensor<2xi8>) -> tensor<2xi8>
    %2 = "tosa.apply_scale"(%arg8, %arg8, %arg5) <{double_round = true}> : (i32, i32, i8) -> i32
    %3 = "tosa.argmax"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?xi32>
    %4 = "tosa.arithmetic_right_shift"(%arg0, %arg0) <{round = true}> : (tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %5 = "tosa.avg_pool2d"(%arg0) <{acc_type = i32, kernel = array<i64: 3, 4>, pad = array<i64: 0, 1, 2, 3>, quantization_info = #tosa.unary_quant<input_zp = 1, output_zp = 2>, stride = array<i64: 5, 6>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %6 = "tosa.clamp"(%arg0) <{max_fp = 2.500000e+00 : f32, max_int = 7 : i64, min_fp = -1.500000e+00 : f32, min_int = -3 : i64}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %7 = "tosa.concat"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %8 = "tosa.const"() <{value = dense<[1, -2]> : tensor<2xi8>}> : () -> tensor<2xi8>
    %9 = "tosa.conv2d"(%arg11, %arg11, %arg10) <{dilation = array<i64: 7, 8>, local_bound = true, pad = array<i64: 0, 1, 2, 3>, quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>, stride = array<i64: 5, 6>}> : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<?xi32>) -> tensor<?x?x?x?xi8>
    %10 = "tosa.conv3d"(%arg3, %arg3, %arg10) <{dilation = array<i64: 7, 8, 9>, local_bound = true, pad = array<i64: 0, 1, 2, 3, 4, 5>, quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>, stride = array<i64: 5, 6, 7>}> : (tensor<1x1x1x1x1xi8>, tensor<1x1x1x1x1xi8>, tensor<?xi32>) -> tensor<?x?x?x?x?xi8>
    %11 = "tosa.custom"(%arg0) <{domain_name = "domain", implementation_attrs = "attrs", operator_name = "operator"}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %12 = "tosa.depthwise_conv2d"(%arg11, %arg11, %arg10) <{dilation = array<i64: 7, 8>, local_bound = true, pad = array<i64: 0, 1, 2, 3>, quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>, stride = array<i64: 5, 6>}> : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<?xi32>) -> tensor<?x?x?x?xi8>
    %13:2 = "tosa.fft2d"(%arg2, %arg2) <{inverse = true, local_bound = false}> : (tensor<?x?x?xf32>, tensor<?x?x?xf32>) -> (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
    %14 = "tosa.fully_connected"(%arg4, %arg4, %arg10) <{quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>}> : (tensor<1x1xi8>, tensor<1x1xi8>, tensor<?xi32>) -> tensor<?x?xi8>
    %15 = "tosa.matmul"(%arg9, %arg9) <{quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = 2>}> : (tensor<?x?x?xi8>, tensor<?x?x?xi8>) -> tensor<?x?x?xi8>
    %16 = "tosa.max_pool2d"(%arg0) <{kernel = array<i64: 3, 4>, pad = array<i64: 0, 1, 2, 3>, stride = array<i64: 5, 6>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %17 = "tosa.mul"(%arg0, %arg0) <{shift = 1 : i8}> : (tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %18 = "tosa.negate"(%arg0) <{quantization_info = #tosa.unary_quant<input_zp = 1, output_zp = 2>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %19 = "tosa.pad"(%arg0, %arg7) <{quantization_info = #tosa.pad_quant<input_zp = 1>}> : (tensor<?x?x?x?xi8>, tensor<4x2xi32>) -> tensor<?x?x?x?xi8>
    %20 = "tosa.reduce_all"(%arg1) <{axis = 0 : i32}> : (tensor<?x?x?x?xi1>) -> tensor<?x?x?x?xi1>
    %21 = "tosa.reduce_any"(%arg1) <{axis = 0 : i32}> : (tensor<?x?x?x?xi1>) -> tensor<?x?x?x?xi1>
    %22 = "tosa.reduce_max"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %23 = "tosa.reduce_min"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %24 = "tosa.reduce_prod"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %25 = "tosa.reduce_sum"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %26 = "tosa.rescale"(%arg0) <{double_round = true, input_zp = 3 : i32, multiplier = array<i32: 99>, output_zp = -4 : i32, per_channel = false, scale32 = true, shift = array<i8: 30>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %27 = "tosa.reshape"(%arg11) <{new_shape = array<i64: 1, 1, 1, 1>}> : (tensor<1x1x1x1xi8>) -> tensor<1x1x1x1xi8>
    %28 = "tosa.resize"(%arg0) <{border = array<i64: 1, 2>, mode = "BILINEAR", offset = array<i64: 3, 4>, scale = array<i64: 5, 6, 7, 8>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %29 = "tosa.reverse"(%arg0) <{axis = 0 : i32}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %30:2 = "tosa.rfft2d"(%arg2) <{local_bound = true}> : (tensor<?x?x?xf32>) -> (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
    %31 = "tosa.slice"(%arg0) <{size = array<i64: 1, 2, 3, 4>, start = array<i64: 0, 1, 2, 3>}> : (tensor<?x?x?x?xi8>) -> tensor<?x?x?x?xi8>
    %32 = "tosa.tile"(%arg11) <{multiples = array<i64: 1, 1, 1, 1>}> : (tensor<1x1x1x1xi8>) -> tensor<1x1x1x1xi8>
    %33 = "tosa.transpose_conv2d"(%arg11, %arg11, %arg10) <{local_bound = true, out_pad = array<i64: 1, 2, 3, 4>, out_shape = array<i64: 9, 10, 11, 12>, quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>, stride = array<i64: 5, 6>}> : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<?xi32>) -> tensor<?x?x?x?xi8>
    "tosa.variable"() <{initial_value = dense<[3, 4]> : tensor<2xi8>, name = "state", type = tensor<2xi8>}> : () -> ()
    %34 = "tosa.variable.read"() <{name = "state"}> : () -> tensor<2xi8>
    "tosa.variable.write"(%arg6) <{name = "state"}> : (tensor<2xi8>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
