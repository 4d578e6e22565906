#loc4 = loc("argument")
#loc5 = loc("<stdin>":5:79)
#loc6 = loc("<stdin>":5:95)
#loc7 = loc("<stdin>":5:116)
#loc16 = loc("<stdin>":11:10)
#loc19 = loc("<stdin>":15:10)
#loc28 = loc("<stdin>":26:20)
#loc29 = loc("<stdin>":26:38)
#loc30 = loc("<stdin>":26:100)
#loc31 = loc("<stdin>":26:134)
#loc32 = loc("<stdin>":26:164)
#loc33 = loc("<stdin>":26:212)
#loc34 = loc("<stdin>":26:236)
#loc35 = loc("<stdin>":26:263)
#loc36 = loc("<stdin>":26:284)
#loc37 = loc("<stdin>":26:306)
#loc38 = loc("<stdin>":26:325)
#loc39 = loc("<stdin>":26:348)
#loc40 = loc("<stdin>":26:401)
#loc41 = loc("<stdin>":26:416)
#loc42 = loc("<stdin>":26:444)
#loc43 = loc("<stdin>":26:528)
#loc47 = loc("<stdin>":37:22)
#loc53 = loc("<stdin>":44:9)
module {
  module @first attributes {tosa.fbs_version = "1.0.0", x.note = "caf\C3\A9 \22quoted\22 \\"} {
    func.func private @declared(tensor<2xf32>) -> tensor<2xf32> loc(#loc2)
    func.func @main(%arg0: tensor<2xf32> {tosa.tensor_name = "x"} loc("argument"), %arg1: tensor<i1> loc("<stdin>":5:79), %arg2: tensor<?x3xf16> loc("<stdin>":5:95), %arg3: tensor<*xbf16> loc("<stdin>":5:116)) -> (tensor<2xf32> {tosa.tensor_name = "y"}) {
      %0 = "tosa.const"() <{values = dense_resource<weights> : tensor<2xf32>}> : () -> tensor<2xf32> loc(#loc8)
      %1 = "tosa.const"() <{values = dense_resource<__elided__> : tensor<2xf32>}> : () -> tensor<2xf32> loc(#loc9)
      %2 = tosa.add %arg0, %0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc(#loc57)
      %3 = tosa.sub %2, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc(#loc58)
      %4 = tosa.cond_if %arg1 (%arg4 = %3) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
      ^bb0(%arg4: tensor<2xf32> loc("<stdin>":11:10)):
        %8 = tosa.abs %arg4 : (tensor<2xf32>) -> tensor<2xf32> loc(#loc17)
        tosa.yield %8 : tensor<2xf32> loc(#loc18)
      } else {
      ^bb0(%arg4: tensor<2xf32> loc("<stdin>":15:10)):
        %8 = tosa.add %arg4, %2 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc(#loc20)
        tosa.yield %8 : tensor<2xf32> loc(#loc21)
      } loc(#loc15)
      %5 = tosa.cast %4 : (tensor<2xf32>) -> tensor<2xf64> loc(#loc22)
      %6 = tosa.cast %5 : (tensor<2xf64>) -> tensor<2xf32> loc(#loc23)
      %7 = call @declared(%6) : (tensor<2xf32>) -> tensor<2xf32> loc(#loc24)
      return %7 : tensor<2xf32> loc(#loc25)
    } loc(#loc3)
  } loc(#loc1)
  module @second {
    func.func @types(%arg0: tensor<2x!quant.uniform<i8:f32, 0.0123456789:-3>> loc("<stdin>":26:20), %arg1: tensor<2x!quant.uniform<u8<1:200>:f32:0, {5.000000e-01:1,2.500000e-01}>> loc("<stdin>":26:38), %arg2: tensor<2x!quant.any<i8:f32>> loc("<stdin>":26:100), %arg3: tensor<2x!quant.any<u4>> loc("<stdin>":26:134), %arg4: tensor<2x!quant.calibrated<f32<-1.000000e+00:2.000000e+00>>> loc("<stdin>":26:164), %arg5: tensor<2xf8E4M3FN> loc("<stdin>":26:212), %arg6: tensor<2xui16, "enc"> loc("<stdin>":26:236), %arg7: memref<2x?xf32> loc("<stdin>":26:263), %arg8: memref<2xsi8, 1> loc("<stdin>":26:284), %arg9: memref<*xf32> loc("<stdin>":26:306), %arg10: vector<2x[4]xi48> loc("<stdin>":26:325), %arg11: tuple<complex<f32>, none, index, vector<2xf80>> loc("<stdin>":26:348), %arg12: !x.y<"z"> loc("<stdin>":26:401), %arg13: tensor<2x!tosa.mxint8> loc("<stdin>":26:416), %arg14: tensor<2x4x!quant.uniform<u8:f32:{0:1, 1:2}, {{1.000000e+00:-56, 2.000000e+00}, {5.000000e-01, 2.500000e-01:3}}>> loc("<stdin>":26:444), %arg15: tensor<2x4x!quant.uniform<i8:f16:{1:2}, {{5.000000e-01, 5.000000e-01}}>> loc("<stdin>":26:528)) {
      "x.values"() {big = -18446744073709551617 : i128, bits = dense<[true, false, true, true, true, true, false, false, true]> : tensor<9xi1>, byte = -1 : i8, empty = dense<> : tensor<0xf32>, flag, flags = array<i1: true, false>, foreign = #x.y<"z">, half = -5.000000e-01 : f16, i4 = dense<[-7, 3]> : tensor<2xi4>, i48 = dense<[-1, 5]> : tensor<2xi48>, infinite = 0x7F800000 : f32, integers = [1, 2 : i32], least = -9223372036854775808 : i64, lone = sparse<0, 3> : tensor<2x2xi8>, mixed = ["a", true, i8], mx = dense<[["0x7F", "0x01"], ["0x80", "0x00"]]> : tensor<2x2x!tosa.mxint8>, none = array<i64>, ones = dense<true> : tensor<9xi1>, record = {first = 1 : i32, flag, "second one" = "b"}, size = 3 : index, sparse = sparse<[[0, 1], [1, 0]], [1.000000e+00, 2.000000e+00]> : tensor<2x2xf32>, splat = dense<1.500000e+00> : tensor<3xbf16>, strings = dense<"s"> : tensor<2x!x.string>, symbol = @first::@"a b", tensor = tensor<2xi8>, two = dense<[false, true]> : tensor<2xi1>, typed = "text" : i8, unsigned = 255 : ui8} : () -> () loc(#loc44)
      return loc(#loc45)
    } loc(#loc27)
    func.func @regions(%arg0: tensor<2xf32> loc("<stdin>":37:22)) {
      "x.graph"() ({
        %1 = "x.use"(%2#1, %arg0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc(#loc49)
        %2:2 = "x.pair"(%1, %1) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) loc(#loc50)
        "x.end"(%2#1, %2#1, %arg0) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> () loc(#loc51)
      }, {
      }) : () -> () loc(#loc48)
      "x.branch"(%arg0)[^bb1] : (tensor<2xf32>) -> () loc(#loc52)
    ^bb1(%0: tensor<2xf32> loc("<stdin>":44:9)):  // pred: ^bb0
      return loc(#loc54)
    } loc(#loc46)
  } loc(#loc26)
} loc(#loc)
#loc = loc("<stdin>":2:1)
#loc1 = loc("<stdin>":3:1)
#loc2 = loc("<stdin>":4:3)
#loc3 = loc("<stdin>":5:3)
#loc8 = loc("<stdin>":6:10)
#loc9 = loc("<stdin>":7:13)
#loc10 = loc("site-packages/torch/nn/linear.py":9:1)
#loc11 = loc("model.py":41:2)
#loc12 = loc("main.py":3:0)
#loc13 = loc("node")
#loc14 = loc("model.py":42:1 to 44:7)
#loc15 = loc("<stdin>":10:10)
#loc17 = loc("only/a/name")
#loc18 = loc("<stdin>":13:7)
#loc20 = loc("<stdin>":16:12)
#loc21 = loc("<stdin>":17:7)
#loc22 = loc("model.py":50:0)
#loc23 = loc("<stdin>":20:15)
#loc24 = loc("<stdin>":21:15)
#loc25 = loc("<stdin>":22:5)
#loc26 = loc("<stdin>":25:1)
#loc27 = loc("<stdin>":26:3)
#loc44 = loc("<stdin>":27:5)
#loc45 = loc("<stdin>":35:5)
#loc46 = loc("<stdin>":37:3)
#loc48 = loc("<stdin>":38:5)
#loc49 = loc("<stdin>":39:16)
#loc50 = loc("<stdin>":40:17)
#loc51 = loc("<stdin>":41:7)
#loc52 = loc("<stdin>":43:5)
#loc54 = loc("<stdin>":45:5)
#loc55 = loc(callsite(#loc11 at #loc12))
#loc56 = loc("inner"(#loc14))
#loc57 = loc(callsite(#loc10 at #loc55))
#loc58 = loc(fused<"meta">[#loc13, #loc56])

{-#
  dialect_resources: {
    builtin: {
      weights: "0x400000000000803F000000C0"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      words: "text",
      data: "0x0800000001"
    }
  }
#-}
