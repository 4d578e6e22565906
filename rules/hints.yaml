format: 1
# What a fault shows of the model's intent, and how TOSA does that. It is read only once a graph has a fault.
#
# The first hint that fits an operator speaks. Its `note` is always said. Its `help` is said where there is no fix, and
# only if the target has each operator in `uses` on the type given there. Expressions see the operator's own names, and
# `element`, the type of its first input. Each example must get its hint; it is of the first operator, which `OP`
# stands for in a graph's text.
hints:
  # Convolutions and pools
  channels-first-convolution:
    op: CONV2D
    for: [operator/shape, bias-length, window-fits, output-size]
    when: input.shape[3] != weight.shape[3] and input.shape[1] == weight.shape[1] and output.shape[1] == weight.shape[0]
    note: These sizes fit NCHW, but TOSA keeps the channels last.
    help: TRANSPOSE the input and the weight by [0, 2, 3, 1], and the result back by [0, 3, 1, 2].
    example: {input: 1x3x9x9x_, weight: 6x3x5x5x_, output: 1x6x3x3x_}
  channels-first-weight:
    op: [CONV2D, TRANSPOSE_CONV2D]
    for: [operator/shape, bias-length, window-fits, output-size]
    when: >-
      input.shape[3] != weight.shape[3] and input.shape[3] == weight.shape[1] and output.shape[3] == weight.shape[0]
      and weight.shape[2] == weight.shape[3]
    note: The weight's sizes fit [OC, IC, KH, KW], but TOSA's order is [OC, KH, KW, IC].
    help: Transpose the weight by [0, 2, 3, 1].
    example: {weight: 6x3x5x5x_, output: 1x3x3x6x_}
  outputs-last-weight:
    op: CONV2D
    for: [operator/shape, bias-length, window-fits, output-size]
    when: output.shape[3] != weight.shape[0] and [input.shape[3], output.shape[3]] == weight.shape[2:]
    note: The weight's sizes fit [KH, KW, IC, OC], but TOSA's order is [OC, KH, KW, IC].
    help: Transpose the weight by [3, 0, 1, 2].
    example: {weight: 3x3x3x6x_}
  depthwise:
    op: CONV2D
    for: operator/shape
    when: weight.shape[3] == 1 and input.shape[3] > 1 and weight.shape[0] % input.shape[3] == 0
    uses: {DEPTHWISE_CONV2D: element}
    note: TOSA has no grouped convolution, and these sizes make a group of each channel.
    help: >-
      Use DEPTHWISE_CONV2D, with the weight transposed by [1, 2, 0, 3] and reshaped to
      {[weight.shape[1], weight.shape[2], input.shape[3], weight.shape[0] // input.shape[3]]}.
    example: {weight: 6x3x3x1x_}
  grouped:
    op: [CONV2D, CONV3D, TRANSPOSE_CONV2D]
    for: operator/shape
    when: >-
      input.shape[-1] > weight.shape[-1] and input.shape[-1] % weight.shape[-1] == 0
      and weight.shape[0] % (input.shape[-1] // weight.shape[-1]) == 0
    note: TOSA has no grouped convolution, and these sizes make {input.shape[-1] // weight.shape[-1]} groups.
    help: >-
      SLICE the input's channels, the weight and the bias for each group, give each group a {op}, and CONCAT the results
      along axis {input.rank - 1}.
    example: {input: 1x9x9x6x_}
  group-attribute:
    op: [CONV2D, CONV3D, TRANSPOSE_CONV2D, DEPTHWISE_CONV2D]
    for: attribute/unknown
    attribute: [group, groups, feature_group_count]
    note: TOSA has no grouped convolution.
    help: Remove the attribute. For more than one group, give each a {op} of its own, and CONCAT the results.
    example: {replace: ["<{pad", "<{groups = 1 : i32, pad"]}
  depthwise-weight:
    op: DEPTHWISE_CONV2D
    for: [operator/shape, output-channels, bias-length, window-fits, output-size]
    when: weight.shape[0] == 1 and weight.shape[2] != input.shape[3] and weight.shape[3] == output.shape[3]
    note: The weight's sizes fit TFLite's [1, KH, KW, C * M], but TOSA's order is [KH, KW, C, M].
    help: Reshape the weight to {[weight.shape[1], weight.shape[2], input.shape[3], weight.shape[3] // input.shape[3]]}.
    example: {weight: 1x5x5x6x_}
  one-dimensional:
    op: [CONV2D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D, AVG_POOL2D, MAX_POOL2D]
    for: operator/rank
    when: input.rank == 3 and output.rank == 3
    note: TOSA has no one-dimensional convolution or pool, and none without a batch.
    help: RESHAPE each tensor to rank 4, with a height or a batch of 1 and the channels last, and the result back.
    example: {input: 1x9x3x_, output: 1x4x6x_}
  dilated-transposed:
    op: TRANSPOSE_CONV2D
    for: attribute/unknown
    attribute: [dilation, dilations]
    note: TOSA has no dilated transposed convolution.
    help: Remove the attribute. For a dilation of d, put d - 1 zeros between the weight's elements.
    example: {output: 1x21x21x6x_, replace: ["<{out_pad", "<{dilation = array<i64: 2, 2>, out_pad"]}
  padded-transposed:
    op: TRANSPOSE_CONV2D
    for: attribute/unknown
    attribute: [pad, padding, output_padding]
    help: Put it in out_pad, where a framework's padding counts as negative and its output padding as positive.
    example: {replace: ["<{out_pad", "<{padding = array<i64: 1, 1>, out_pad"]}
  dilated-pool:
    op: [AVG_POOL2D, MAX_POOL2D]
    for: attribute/unknown
    attribute: [dilation, dilations]
    note: TOSA has no dilated pool.
    help: Remove the attribute. For a dilation above 1, take a SLICE for each place in the kernel, and combine those.
    example: {replace: ["<{kernel", "<{dilation = array<i64: 2, 2>, kernel"]}
  rounded-up-pool:
    op: [AVG_POOL2D, MAX_POOL2D]
    for: attribute/unknown
    attribute: ceil_mode
    note: TOSA's pools have no partial windows.
    help: >-
      Remove the attribute, and raise pad at the bottom and the right until the last window fits. A PAD operator would
      change the results there.
    example: {replace: ["<{kernel", "<{ceil_mode = true, kernel"]}
  channels-first-pool:
    op: [AVG_POOL2D, MAX_POOL2D, RESIZE]
    for: [operator/shape, window-fits, output-size]
    when: input.shape[3] != output.shape[3] and input.shape[1] == output.shape[1] and input.shape[2] != output.shape[2]
    note: These sizes fit NCHW, but TOSA keeps the channels last.
    help: TRANSPOSE the input by [0, 2, 3, 1], and the result back by [0, 3, 1, 2].
    example: {input: 1x4x8x8x_, output: 1x4x4x4x_}
  zero-point-inputs:
    op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D, MATMUL, AVG_POOL2D, NEGATE]
    for: operator/input-count
    when: "'PRO-INT' in features or 'PRO-FP' in features"
    help: >-
      Give it those inputs, in that order. A zero point is a constant of shape [1] in its tensor's type, and 0 unless
      that is quantised.
    example: {weight_zp: null}

  # Products
  shift-input:
    op: MUL
    for: operator/input-count
    when: "'PRO-INT' in features or 'PRO-FP' in features"
    help: Give it those inputs, in that order. For a plain product, shift is a constant tensor<1xi8> of 0.
    example: {shift: null}
  narrow-result:
    op: [MATMUL, CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
    for: [type/unsupported, type/mismatch]
    when: element in ['i8', 'i16'] and output.element in ['i8', 'i16']
    note: "{op} gives its whole sums, and a RESCALE after it brings them to {output.element}."
    example: {in_t: i8, out_t: i8}
  sums-of-i16:
    op: [MATMUL, CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
    for: type/unsupported
    when: element == 'i16' and output.element == 'i32' and 'EXT-INT16' in features
    note: Products of i16 add up in i48. A RESCALE of that needs an i48 input_zp, an i16 multiplier and scale32 = false.
    example: {in_t: i16, out_t: i32, flags: --extension int16}
  quantised-weight:
    op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
    for: type/unsupported
    when: is_float(element) and is_integer(weight.element)
    note: TOSA does not mix floats with quantised weights; a CAST and a MUL by their scale make floats of them.
    example: {in_t: f32, weight_t: i8}
  broadcast-batch:
    op: MATMUL
    for: operator/shape
    when: A.rank == 3 and B.rank == 3 and A.shape[0] != B.shape[0] and 1 in [A.shape[0], B.shape[0]]
    note: MATMUL does not broadcast a batch of 1 in this version.
    help: TILE {'A' if A.shape[0] == 1 else 'B'} by {[max(A.shape[0], B.shape[0]), 1, 1]}.
    example: {A: 4x2x3x_, output: 4x2x4x_}
  transposed-matrix:
    op: MATMUL
    for: operator/shape
    when: A.shape[-1] != B.shape[-2] and A.shape[-1] == B.shape[-1] and output.shape[-1] == B.shape[-2]
    note: B fits once it is transposed, as the weight of a linear layer does, but MATMUL transposes nothing.
    help: TRANSPOSE B by [0, 2, 1].
    example: {B: 1x4x3x_}
  transpose-attribute:
    op: MATMUL
    for: attribute/unknown
    attribute: [transpose_a, transpose_b, adj_x, adj_y, transA, transB]
    help: Remove the attribute, and TRANSPOSE that input by [0, 2, 1].
    example: {replace: ["%B_zp) :", "%B_zp) {transpose_b = true} :"]}
  other-rank:
    op: MATMUL
    for: operator/rank
    when: min(A.rank, B.rank) >= 2
    note: In this version MATMUL has exactly one batch dimension, and does not broadcast it.
    help: >-
      RESHAPE A to {[product(A.shape[:-2]) if B.rank > 2 else 1, A.shape[-2] if B.rank > 2 else product(A.shape[:-1]),
      A.shape[-1]]} and B to {[product(B.shape[:-2]), B.shape[-2], B.shape[-1]]},
      {'TILE them to one batch, ' if B.rank > 2 and product(A.shape[:-2]) != product(B.shape[:-2]) else ''}and RESHAPE the result back.
    example: [{A: 2x3x_, B: 3x4x_, output: 2x4x_}, {A: 5x6x2x3x_, B: 5x6x3x4x_, output: 5x6x2x4x_}]

  # Reductions and layout
  dropped-axis:
    op: [REDUCE_ALL, REDUCE_ANY, REDUCE_MAX, REDUCE_MIN, REDUCE_PRODUCT, REDUCE_SUM]
    for: output-shape
    when: output.rank == input.rank - 1
    note: TOSA's reductions keep their axis, with a size of 1.
    help: Give the output the shape {with_item(input.shape, axis, 1)}, and RESHAPE that to {output.shape}.
    example: {input: 2x3x_, axis: 1, output: 2x_}
  keep-attribute:
    op: [REDUCE_ALL, REDUCE_ANY, REDUCE_MAX, REDUCE_MIN, REDUCE_PRODUCT, REDUCE_SUM, ARGMAX]
    for: attribute/unknown
    attribute: [keepdim, keepdims, keep_dims]
    note: "{op} always {'drops' if op == 'ARGMAX' else 'keeps'} its axis."
    help: Remove the attribute, and RESHAPE the result if it needs another rank.
    example: {replace: ["<{axis", "<{keep_dims = true, axis"]}
  kept-axis:
    op: ARGMAX
    for: output-shape
    when: output.rank == input.rank
    note: ARGMAX drops its axis.
    help: Give the output the shape {input.shape[:axis] + input.shape[axis + 1:]}, and RESHAPE that to {output.shape}.
    example: {input: 2x3x_, axis: 1, output: 2x1x_}
  strided-slice:
    op: SLICE
    for: attribute/unknown
    attribute: [stride, strides, step, steps]
    note: TOSA has no strided slice.
    help: RESHAPE the dimension into [count, stride], SLICE the first of each stride, and RESHAPE that back.
    example: {replace: ["%size) :", "%size) {strides = array<i64: 1, 2>} :"]}
  pad-mode:
    op: PAD
    for: attribute/unknown
    attribute: mode
    note: TOSA pads only with a constant.
    help: Remove the attribute. To reflect or repeat an edge, SLICE it, REVERSE or TILE it, and CONCAT it to the input.
    example: {replace: ["%pad_const) :", "%pad_const) {mode = \"reflect\"} :"]}
  gather-on-an-axis:
    op: GATHER
    for: operator/rank
    note: GATHER picks rows of values [N, K, C] by indices [N, W], and has no axis.
    help: >-
      TRANSPOSE and RESHAPE the values so that the indexed dimension is K, and RESHAPE the indices and the result. For
      an embedding, N is 1.
    example: {values: 4x3x_}

  # Types that another operator takes
  softmax-table:
    op: TABLE
    for: type/needs-extension
    when: >-
      element == 'i16' and input1.producer == 'RESCALE' and input1.sources[0].producer == 'SUB'
      and input1.sources[0].sources[1].producer == 'REDUCE_MAX'
    note: This is part of a softmax, which the TFLite converter computes with i16 tables even in an int8 model.
    help: End the model before the softmax, and apply that outside the graph; the largest logit is the same class.
    example: |
      func.func @main(%x: tensor<1x4xi32>) -> tensor<1x4xi32> {
        %scale = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %shift = "tosa.const"() <{values = dense<23> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %out_zp = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
        %exp = "tosa.const"() <{values = dense<1> : tensor<513xi16>}> : () -> tensor<513xi16>
        %most = tosa.reduce_max %x {axis = 1 : i32} : (tensor<1x4xi32>) -> tensor<1x1xi32>
        %below = tosa.sub %x, %most : (tensor<1x4xi32>, tensor<1x1xi32>) -> tensor<1x4xi32>
        %narrow = tosa.rescale %below, %scale, %shift, %in_zp, %out_zp {input_unsigned = false, output_unsigned = false,
          per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
          : (tensor<1x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi16>) -> tensor<1x4xi16>
        %y = tosa.table %narrow, %exp : (tensor<1x4xi16>, tensor<513xi16>) -> tensor<1x4xi32>
        return %y : tensor<1x4xi32>
      }
  function-of-quantised:
    op: [COS, ERF, EXP, LOG, RECIPROCAL, RSQRT, SIGMOID, SIN, TANH]
    for: type/unsupported
    when: element in ['i8', 'i16']
    uses: {TABLE: element}
    help: >-
      Use a TABLE that holds the function's quantised values,
      {'one for each of the 256 inputs' if element == 'i8' else 'at 513 points, and RESCALE its i32 result'}.
    example: [{in_out_t: i8}, {in_out_t: i16, flags: --extension int16}]
  function-of-integers:
    op: [COS, ERF, EXP, LOG, RECIPROCAL, RSQRT, SIGMOID, SIN, TANH]
    for: type/unsupported
    when: element in ['i16', 'i32'] and 'PRO-FP' not in features and 'MI' not in features
    uses: {TABLE: "'i8'"}
    help: RESCALE the input to i8, which rounds it, and use a TABLE that holds the function's quantised values.
    example: {in_out_t: i32, flags: --profile base}
  rounding-integers:
    op: [CEIL, FLOOR]
    for: type/unsupported
    when: is_integer(element)
    help: Remove it, since integers are whole already.
    example: {in_out_t: i32}
  narrow-arithmetic:
    op: [ADD, SUB, ABS, MAXIMUM, MINIMUM, EQUAL, GREATER, GREATER_EQUAL, REDUCE_SUM]
    for: type/unsupported
    when: element in ['i8', 'i16']
    uses: {RESCALE: element}
    help: >-
      Compute in i32: RESCALE each quantised input to i32 on one scale, or CAST plain
      integers{', and convert the result back' if output.element == element else ''}.
    example: {in_out_t: i8}
  float-rescale:
    op: RESCALE
    for: [type/unsupported, type/needs-version]
    when: is_float(element)
    uses: {MUL: element}
    note: RESCALE is for integers alone.
    help: >-
      MUL by the scale, ADD any zero point{', and CAST to ' + output.element if output.element != element else ''}.
    example: {in_t: f32, out_t: i8, mul_t: i32}
  rescale-to-float:
    op: RESCALE
    for: [type/unsupported, type/needs-version]
    when: is_float(output.element) and not is_float(element)
    uses: {MUL: output.element}
    note: RESCALE is for integers alone.
    help: CAST to {output.element}, SUB any zero point, and MUL by the scale.
    example: {in_t: i8, out_t: f32, mul_t: i32}
  float-division:
    op: INTDIV
    for: type/unsupported
    when: is_float(element)
    uses: {RECIPROCAL: element, MUL: element}
    help: To divide floats, MUL input1 by the RECIPROCAL of input2, which rounds twice.
    example: {in_out_t: f32}
  integer-power:
    op: POW
    for: type/unsupported
    when: is_integer(element)
    uses: {MUL: element}
    help: For a whole exponent, MUL the input by itself; for i8, a TABLE holds any power.
    example: {in_out_t: i32}
  logic-on-integers:
    op: [LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR, LOGICAL_NOT]
    for: [type/unsupported, type/operand]
    when: element in ['i8', 'i16', 'i32']
    uses: {BITWISE_AND: element}
    help: Use the BITWISE operator of that name for each bit, or CAST to bool for whole numbers.
    example: {in_out_t: i32}
  extremes-of-bools:
    op: [REDUCE_MAX, REDUCE_MIN, REDUCE_PRODUCT]
    for: type/unsupported
    when: element == 'bool'
    uses: {REDUCE_ANY: element}
    help: Use {'REDUCE_ANY' if op == 'REDUCE_MAX' else 'REDUCE_ALL'}.
    example: {in_out_t: bool}
  sum-of-bools:
    op: [ADD, REDUCE_SUM]
    for: type/unsupported
    when: element == 'bool'
    uses: {LOGICAL_OR: element}
    help: Use {'LOGICAL_OR' if op == 'ADD' else 'REDUCE_ANY'} to ask whether any is true, or CAST to i32 to count.
    example: {in_out_t: bool}
  integer-product:
    op: REDUCE_PRODUCT
    for: type/unsupported
    when: element == 'i32'
    uses: {MUL: element}
    help: Take a SLICE for each place along the axis, and MUL those together.
    example: {in_out_t: i32}
  bools-to-numbers:
    op: CAST
    for: [type/needs-profile, type/needs-version]
    when: element == 'bool' and output.element != 'bool'
    uses: {SELECT: "'f32'"}
    help: SELECT between an f32 1 and 0{'' if output.element == 'f32' else ', and CAST that'}.
    example: {in_t: bool, out_t: i32, flags: --profile pro-fp}
  wide-argmax:
    op: ARGMAX
    for: type/unsupported
    when: element in ['i32', 'i48'] and 'PRO-FP' not in features
    uses: {RESCALE: element}
    help: RESCALE the input to i8 first, which may make near values tie.
    example: {in_t: i32, out_t: i32, flags: --profile base}
  moved-i48:
    op: [TRANSPOSE, RESHAPE, SLICE, TILE, REVERSE, PAD, CONCAT]
    for: type/unsupported
    when: element == 'i48'
    uses: {RESCALE: element}
    help: TOSA does not move i48. RESCALE it first, with any scales for each channel along its last dimension.
    example: {in_out_t: i48, flags: --extension int16}
  integer-pool:
    op: MAX_POOL2D
    for: type/unsupported
    when: element == 'i32'
    uses: {MAXIMUM: element}
    help: RESCALE to i8 first, which rounds the values. To stay in i32, take a SLICE for each place in the kernel, and the MAXIMUM of those.
    example: {in_out_t: i32}
  other-rounding:
    op: RESCALE
    for: attribute/needs-extension
    help: Use SINGLE_ROUND, which rounds some results the other way.
    example: {rounding_mode: INEXACT_ROUND, shift: 1x_}
  unsigned-already:
    op: RESCALE
    for: type/unsigned
    when: >-
      (input_unsigned or input.element not in ['ui8', 'ui16']) and (output_unsigned or output.element not in ['ui8', 'ui16'])
      and (input_unsigned or output_unsigned)
    help: This RESCALE's attributes say already which side is unsigned, so give the tensors signless types.
    example: {in_t: ui8, out_t: i8, mul_t: i32, input_unsigned: true}

  # Operators that TOSA builds from others
  square-root:
    op: SQRT
    for: operator/unknown
    uses: {RSQRT: element}
    help: Take the RECIPROCAL of the RSQRT, which rounds twice.
    example: &unknown |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %y = "tosa.OP"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
  division:
    op: [DIVIDE, DIV]
    for: operator/unknown
    help: "{'MUL by the RECIPROCAL of the divisor, which rounds twice' if is_float(element) else 'Use INTDIV on i32, which rounds towards 0'}."
    example: *unknown
  less:
    op: [LESS, LESS_EQUAL]
    for: operator/unknown
    help: Use {'GREATER' if op == 'LESS' else 'GREATER_EQUAL'}, with the inputs swapped.
    example: *unknown
  not-equal:
    op: NOT_EQUAL
    for: operator/unknown
    help: Use EQUAL, and then LOGICAL_NOT.
    example: *unknown
  rectifier:
    op: [RELU, RELU6, RELUN]
    for: operator/unknown
    help: Use CLAMP, with min_val at zero.
    example: *unknown
  mean:
    op: [MEAN, REDUCE_MEAN]
    for: operator/unknown
    help: Use REDUCE_SUM, and {'MUL by 1 over' if is_float(element) else 'RESCALE by 1 over'} the number of elements.
    example: *unknown
  softmax:
    op: SOFTMAX
    for: operator/unknown
    uses: {EXP: element}
    help: SUB the REDUCE_MAX, take the EXP, and MUL that by the RECIPROCAL of its REDUCE_SUM.
    example: *unknown
  return:
    op: RETURN
    for: operator/unknown
    help: End a function with func.return, and a region of control flow with tosa.yield.
    example: *unknown

  # Operators that exporters leave in their own dialects
  fused-recurrence:
    op: [tfl.unidirectional_sequence_lstm, tfl.bidirectional_sequence_lstm, tfl.unidirectional_sequence_rnn, tfl.lstm]
    for: operator/foreign
    note: The TFLite converter has not lowered this fused layer.
    help: Export the model with the layer unrolled, as unroll=True does in Keras.
    example: |
      func.func @main(%x: tensor<1x4x3xf32>) -> tensor<1x4x2xf32> {
        %y = "tfl.unidirectional_sequence_lstm"(%x) : (tensor<1x4x3xf32>) -> tensor<1x4x2xf32>
        %z = tosa.abs %y : (tensor<1x4x2xf32>) -> tensor<1x4x2xf32>
        return %z : tensor<1x4x2xf32>
      }
