func.func @main(%x: tensor<2x4xf32>, %i: tensor<2x4xi8>) -> (tensor<2x2xf16>, tensor<2x8xi32>) {
  %half = arith.constant 0.5 : f32
  %0 = tensor.splat %half : tensor<2x4xf32>
  %1 = arith.mulf %x, %0 fastmath<nnan> : tensor<2x4xf32>
  %2 = math.absf %1 : tensor<2x4xf32>
  %3 = arith.cmpf ult, %2, %0 : tensor<2x4xf32>
  %4 = arith.select %3, %x, %2 : tensor<2x4xi1>, tensor<2x4xf32>
  %5 = tensor.extract_slice %4[1, 0] [1, 2] [1, 2] : tensor<2x4xf32> to tensor<2xf32>
  %6 = tensor.insert_slice %5 into %x[0, 1] [1, 2] [1, 1] : tensor<2xf32> into tensor<2x4xf32>
  %7 = tensor.collapse_shape %6 [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %8 = tensor.expand_shape %7 [[0, 1]] output_shape [4, 2] : tensor<8xf32> into tensor<4x2xf32>
  %9 = tensor.empty() : tensor<2x2xf32>
  %10 = linalg.fill ins(%half : f32) outs(%9 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %11 = linalg.matmul ins(%x, %8 : tensor<2x4xf32>, tensor<4x2xf32>) outs(%10 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %12 = arith.truncf %11 to_nearest_even : tensor<2x2xf32> to tensor<2x2xf16>
  %13 = arith.addi %i, %i overflow<nsw> : tensor<2x4xi8>
  %14 = arith.cmpi ugt, %13, %i : tensor<2x4xi8>
  %15 = arith.extui %14 : tensor<2x4xi1> to tensor<2x4xi32>
  %16 = arith.extsi %13 : tensor<2x4xi8> to tensor<2x4xi32>
  %17 = arith.shrsi %16, %15 : tensor<2x4xi32>
  %18 = tensor.concat dim(1) %17, %15 : (tensor<2x4xi32>, tensor<2x4xi32>) -> tensor<2x8xi32>
  return %12, %18 : tensor<2x2xf16>, tensor<2x8xi32>
}
