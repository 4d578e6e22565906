format: 1
summary: Arm Ethos-U55, as Vela 5.2 compiles for it
device: ethos-u55
aliases: [ethos-u55-32, ethos-u55-64, ethos-u55-128, ethos-u55-256]
# Where Vela's report of supported operators and its compiler differ, these rules follow the compiler.
spec: "1.0"
extends: base
extensions: [int16, int4, doubleround]

forbid:
  types: [bool]
  operators:
    [BITWISE_AND, BITWISE_NOT, BITWISE_OR, BITWISE_XOR, CUSTOM, EQUAL, GATHER, GREATER, GREATER_EQUAL, INTDIV,
     LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, LOGICAL_RIGHT_SHIFT, LOGICAL_XOR, REDUCE_ALL, REDUCE_ANY, SCATTER, SELECT]

# Each entry adds checks to the operators that it names, and can use the names in their files in rules/1.0.
rules:
  - op: [ARITHMETIC_RIGHT_SHIFT, LOGICAL_LEFT_SHIFT]
    let:
      is_folded: op == 'LOGICAL_LEFT_SHIFT' and input1.is_constant and input2.is_constant
    checks:
      - id: ethos-u55/shift-type
        summary: A shift is on i32, unless it is a left shift of constants, which Vela works out itself.
        clause: Vela's constraints
        when: input1.element in ['i8', 'i16']
        require: is_folded
        message: "{op} is on {input1.element}, but the NPU shifts only i32"
        help: CAST to i32, shift, and CAST back.
        passes: {in_out_t: i32}
        fails: {in_out_t: i8}

  - op: [REDUCE_MAX, REDUCE_MIN]
    checks:
      - id: ethos-u55/reduce-type
        summary: The greatest and least elements are found among i8 or i16.
        clause: Vela's constraints
        require: in_out_t != 'i32'
        message: "{op} is on i32, but the NPU takes only i8 and i16"
        help: RESCALE to i16 first.
        passes: {in_out_t: i16}
        fails: {in_out_t: i32}

  - op: REDUCE_SUM
    let:
      folded: "[product(input.shape[:axis]), input.shape[axis], product(input.shape[axis + 1:])]"
    checks:
      - id: ethos-u55/sum-size
        summary: Unless it is the last, the summed axis spans at most 65536, and so do the axes before it and after it.
        clause: Vela's constraints
        after: axis-in-range
        when: axis != rank - 1
        require: max(folded) <= 65536
        message: the elements before, along and after the axis number {folded}, but the NPU takes at most 65536 of each
        help: Sum the tensor in slices, or along its last axis.
        passes: {in_out_t: i32, input: 65536x3x_, axis: 0, output: 1x3x_}
        fails: {in_out_t: i32, input: 65537x3x_, axis: 0, output: 1x3x_}

  - op: ARGMAX
    checks:
      - id: ethos-u55/argmax-type
        summary: ARGMAX reads i8.
        clause: Vela's constraints
        require: in_t != 'i16'
        message: the input is i16, but the NPU takes only i8
        help: RESCALE to i8 first.
        passes: {in_t: i8}
        fails: {in_t: i16}
      - id: ethos-u55/argmax-axis
        summary: ARGMAX runs along the last axis.
        clause: Vela's constraints
        after: axis-in-range
        require: axis == rank - 1
        message: the axis is {axis}, but the NPU searches only the last, {rank - 1}
        help: TRANSPOSE that axis to the end first.
        passes: {in_t: i8}
        fails: {in_t: i8, axis: 0, output: 3x_}
      - id: ethos-u55/argmax-depth
        summary: ARGMAX chooses among at most 127 elements.
        clause: Vela's constraints
        after: ethos-u55/argmax-axis
        require: input.shape[-1] <= 127
        message: the axis has {input.shape[-1]} elements, but the NPU searches at most 127
        help: Return the scores, and find the greatest on the CPU.
        passes: {in_t: i8, input: 2x127x_}
        fails: {in_t: i8, input: 2x128x_}
      - id: ethos-u55/argmax-batch
        summary: ARGMAX has sizes of 1 before its last three dimensions.
        clause: Vela's constraints
        require: product(input.shape[:-3]) == 1
        message: the sizes before the last three are {input.shape[:-3]}, but the NPU needs each to be 1
        help: RESHAPE the input to rank 3 first.
        passes: {in_t: i8, input: 1x2x2x3x_, axis: 3, output: 1x2x2x_}
        fails: {in_t: i8, input: 2x2x2x3x_, axis: 3, output: 2x2x2x_}

  - op: REVERSE
    checks:
      - id: ethos-u55/reverse-axis
        summary: REVERSE leaves the last axis alone, unless the rank is above 4, or is 4 with a batch.
        clause: Vela's constraints
        after: axis-in-range
        when: rank < 4 or (rank == 4 and input1.shape[0] == 1)
        require: axis != rank - 1
        message: the axis is {axis}, but the NPU cannot reverse the last axis of {input1.shape}
        help: RESHAPE to add a last dimension of 1, and reverse that tensor.
        passes: {in_out_t: i8, axis: 0}
        fails: {in_out_t: i8, axis: 1}

  - op: TRANSPOSE
    let:
      # Moving only dimensions of 1 is a reshape.
      moves_data: >-
        [d for d in perms if input1.shape[d] != 1] != [d for d in range(input1.rank) if input1.shape[d] != 1]
      # Vela swaps two dimensions at a time, and folds all the others into one.
      swaps: "[(d, other) for d, other in enumerate(perms) if other != d and d not in perms[:d]]"
    checks:
      - id: ethos-u55/transpose-size
        summary: Each pair of dimensions that TRANSPOSE swaps, and all the others together, span at most 65536.
        clause: Vela's constraints
        after: output-shape
        when: moves_data
        each: a, b in swaps
        require: max(input1.shape[a], input1.shape[b], input1.size // input1.shape[a] // input1.shape[b]) <= 65536
        message: >-
          swapping dimensions {a} and {b} of {input1.shape} takes sizes of {input1.shape[a]}, {input1.shape[b]} and
          {input1.size // input1.shape[a] // input1.shape[b]} for the rest, but the NPU takes at most 65536
        help: Transpose the tensor in slices.
        passes: {in_out_t: i8, input1: 2x65536x_, output: 65536x2x_}
        fails: {in_out_t: i8, input1: 2x65537x_, output: 65537x2x_}
      - id: ethos-u55/transpose-fold
        severity: warning
        summary: >-
          A TRANSPOSE that is more than three-dimensional has at most 65536 elements in all but any two dimensions.
          Past that, Vela compiles some orders and not others.
        clause: Vela's constraints
        after: ethos-u55/transpose-size
        when: moves_data and (product(input1.shape[:-3]) > 1 or perms[:-3] != range(input1.rank - 3))
        each: a, size in enumerate(input1.shape[:-1])
        require: input1.size // size // min(input1.shape[a + 1:]) <= 65536
        message: >-
          all but two dimensions of {input1.shape} hold {input1.size // size // min(input1.shape[a + 1:])} elements,
          and above 65536 Vela may refuse the order {perms}
        help: Try it with Vela. If it fails, RESHAPE to three dimensions first, or transpose in slices.
        passes: {in_out_t: i8, input1: 2x256x256x2x_, perms: [0, 2, 1, 3], output: 2x256x256x2x_}
        fails: {in_out_t: i8, input1: 2x256x257x2x_, perms: [0, 2, 1, 3], output: 2x257x256x2x_}
      - id: ethos-u55/transpose-depth
        summary: A TRANSPOSE of i32 moves runs of at most 16384 elements.
        clause: Vela's constraints
        after: ethos-u55/transpose-size
        when: in_out_t == 'i32' and moves_data
        require: product(input1.shape[max(d for d, other in enumerate(perms) if other != d) + 1:]) <= 16384
        message: >-
          the last dimensions of {input1.shape}, which stay in place, hold more than the 16384 elements of i32 that the
          NPU moves at once
        help: Transpose the tensor in slices, or as i8 or i16.
        passes: {in_out_t: i32, input1: 2x3x16384x_, perms: [1, 0, 2], output: 3x2x16384x_}
        fails: {in_out_t: i32, input1: 2x3x16385x_, perms: [1, 0, 2], output: 3x2x16385x_}

  - op: MATMUL
    checks:
      - id: ethos-u55/matmul-type
        summary: MATMUL multiplies i8.
        clause: Vela's constraints
        require: in_t != 'i16'
        message: the inputs are i16, but the NPU multiplies only matrices of i8
        help: Quantise this layer to 8 bits, or write it as a CONV2D if one side is constant.
        passes: {in_t: i8}
        fails: {in_t: i16}
      - id: ethos-u55/matmul-size
        summary: The second input of MATMUL has no size above 65536.
        clause: Vela's constraints
        require: max(B.shape) <= 65536
        message: B has the shape {B.shape}, but the NPU takes no size above 65536
        help: Multiply the matrices in slices.
        passes: {in_t: i8, B: 1x3x65536x_, output: 1x2x65536x_}
        fails: {in_t: i8, B: 1x3x65537x_, output: 1x2x65537x_}

  - op: [AVG_POOL2D, MAX_POOL2D]
    checks:
      - id: ethos-u55/pool-stride
        summary: A padded pool has strides of at most 3.
        clause: Vela's constraints
        after: output-size
        when: max(pad) > 0
        each: side, size, out, extent, step, before, after in sides
        require: step <= 3 or out == 1
        message: the stride of the {side} is {step}, but with padding the NPU takes at most 3
        help: Pad with a PAD operator first.
        passes: {in_out_t: i8, stride: [3, 2], pad: [0, 0, 1, 1], output: 1x3x5x3x_}
        fails: {in_out_t: i8, stride: [6, 2], pad: [0, 0, 1, 1], output: 1x2x5x3x_}

  - op: AVG_POOL2D
    checks:
      - id: ethos-u55/average-kernel
        summary: A padded AVG_POOL2D has a kernel of at most 8 by 8.
        clause: Vela's constraints
        when: max(pad) > 0
        require: max(kernel) <= 8
        message: the kernel is {kernel}, but with padding the NPU averages at most [8, 8]
        help: Pad with a PAD operator first, if the padding may count towards the mean.
        passes: {in_out_t: i8, kernel: [8, 2], pad: [1, 1, 0, 0], output: 1x2x4x3x_}
        fails: {in_out_t: i8, kernel: [9, 2], pad: [1, 0, 0, 0], output: 1x1x4x3x_}

  - {op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D], let: {encodes_weights: true}}
  - ethos-u/constant-weights.yaml
  - ethos-u/channels.yaml

  # Vela works round some limits only for a CONV2D, and for what it can rewrite as one.
  - {op: CONV2D, let: {is_conv2d: true}}
  - {op: CONV3D, let: {is_conv2d: KD == stride_d == 1 and pad_d0 == pad_d1 == 0}}
  - {op: DEPTHWISE_CONV2D, let: {is_conv2d: C == 1 and M > 1}}

  - op: [CONV2D, CONV3D, DEPTHWISE_CONV2D]
    let:
      # A stride has no effect on an output of 1, and a dilation none on a kernel of 1.
      steps: "[1 if OH == 1 else stride_y, 1 if OW == 1 else stride_x]"
      gaps: "[1 if KH == 1 else dilation_y, 1 if KW == 1 else dilation_x]"
      # Vela applies padding beforehand where it is as wide as the kernel, and merges a narrower PAD of zeros.
      is_padded: >-
        max(pad[-4:]) > 0
        and all(max(before, after) < extent for side, size, out, extent, step, before, after in sides[-2:])
      outer_pad: input.sources[1].values if input.producer == 'PAD' and input.rank == 4 else [0, 0, 0, 0, 0, 0, 0, 0]
      has_merged_pad: >-
        max(outer_pad[2], outer_pad[4]) > 0 and max(pad + outer_pad[:2] + outer_pad[6:]) == 0
        and max(outer_pad[2:4]) < KH and max(outer_pad[4:6]) < KW and input.sources[2].value == 0
      is_unrolled: is_conv2d and gaps == [1, 1] and not is_padded and not has_merged_pad
      # It splits a dilation above 2 into several convolutions, which divides the stride by their common factor.
      is_split: >-
        max(gaps) > 2
        and all(any(step % n == 0 and gap % (step // n) == 0 for n in [1, 2, 3]) for step, gap in zip(steps, gaps))
    checks:
      - id: ethos-u55/convolution-stride
        summary: A convolution has strides of at most 3, unless it is a CONV2D with no padding and no dilation.
        clause: Vela's constraints
        after: output-size
        require: max(steps) <= 3 or is_unrolled or is_split
        message: >-
          the stride is {stride}, but the NPU takes at most 3, except in a CONV2D with no dilation and no padding,
          be it from a PAD of zeros
        help: Convolve with a smaller stride, and drop the extra rows and columns with a 1 by 1 MAX_POOL2D.
        passes: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [3, 2], output: 1x3x4x6x_}
        fails: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [6, 2], output: 1x2x4x6x_}
      - id: ethos-u55/wide-accumulator
        summary: A convolution of i16 is read by one RESCALE and nothing else, since the NPU cannot store i48.
        clause: Vela's constraints
        when: out_t == 'i48'
        require: output.users == ['RESCALE']
        message: the i48 output does not go to one RESCALE alone, and the NPU cannot store it
        help: Follow the convolution with one RESCALE, and use that result.
        passes: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}
        fails: {in_t: i16, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}

  - op: CONV3D
    checks:
      - id: ethos-u55/kernel-depth
        summary: The kernel of a CONV3D has a depth of 1.
        clause: Vela's constraints
        require: KD == 1
        message: the kernel has a depth of {KD}, but the NPU takes only 1
        help: Write it as one convolution for each depth, and ADD the results.
        passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
        fails: {in_t: i8, weight: 6x3x3x3x3x_ = 1, bias: 6x_ = 0}
      - id: ethos-u55/wide-depth
        summary: A CONV3D of i16 has no stride or padding along the depth.
        clause: Vela's compiler
        after: ethos-u55/kernel-depth
        when: in_t == 'i16'
        require: is_conv2d
        message: >-
          the depth has the stride {stride_d} and padding {[pad_d0, pad_d1]}, but with i16 the NPU takes only 1 and
          [0, 0]
        help: Pad or slice the depth beforehand, or quantise this layer to 8 bits.
        passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
        fails: {in_t: i16, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}

  - op: TRANSPOSE_CONV2D
    let:
      # A stride has no effect where only one row or column is computed.
      step_y: 1 if OH - max(out_pad_top, 0) - max(out_pad_bottom, 0) == 1 else stride_y
      step_x: 1 if OW - max(out_pad_left, 0) - max(out_pad_right, 0) == 1 else stride_x
    checks:
      - id: ethos-u55/transposed-stride
        summary: TRANSPOSE_CONV2D has strides of 1 or of 2, the same in each direction that has more than one element.
        clause: Vela's constraints
        after: output-size
        require: >-
          [step_y, step_x] in [[1, 1], [2, 2]]
          or ([step_y, step_x] == [1, 2] and IH == KH == 1)
          or ([step_y, step_x] == [2, 1] and IW == KW == 1)
        message: >-
          the stride is {stride}, which acts here as {[step_y, step_x]}, but the NPU takes [1, 1], [2, 2], [1, 2] with
          an input and kernel of one row, and [2, 1] with those of one column
        help: Upsample in steps of 2, or with a RESIZE and a CONV2D.
        passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
        fails: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0, stride: [3, 3], output: 1x27x27x6x_}
      - id: ethos-u55/transposed-type
        summary: TRANSPOSE_CONV2D reads i8.
        clause: Vela's compiler
        require: in_t != 'i16'
        message: the input is i16, but Vela cannot merge this operator with a RESCALE, and the NPU cannot store i48
        help: Quantise this layer to 8 bits.
        passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
        fails: {in_t: i16, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}

  - op: RESCALE
    checks:
      - id: ethos-u55/wide-rescale
        summary: A RESCALE of i48 directly follows the operator that accumulates it.
        clause: Vela's constraints
        when: in_t == 'i48'
        require: input.producer not in ['', 'CONST', 'IDENTITY']
        message: the i48 input comes from {input.producer or 'outside the graph'}, but the NPU cannot load i48
        help: Keep the RESCALE in one graph with its convolution, and directly after it.
        passes: {in_t: i32}
        fails: {in_t: i48, scale32: false}

  - op: RESIZE
    let:
      is_copy: >-
        offset.values + border.values == [0, 0, 0, 0] and scale_y_n == scale_y_d and scale_x_n == scale_x_d
        and (mode != 'BILINEAR' or scale_y_n == scale_x_n == 1)
      is_upscaled: not is_copy and IH * IW > 1
      has_half_pixels: scale_y_d == scale_x_d == 2 and scale_y_n == 2 - 2 * offset_y and scale_x_n == 2 - 2 * offset_x
      factor_y: scale_y_n // 2 if has_half_pixels else scale_y_n
      factor_x: scale_x_n // 2 if has_half_pixels else scale_x_n
      factor: max(factor_y, factor_x)
      has_aligned_corners: max(OH - 1 - factor * max(IH - 1, 1), OW - 1 - factor * max(IW - 1, 1)) == 0
    checks:
      - {amends: ethos-u/channels, when: is_upscaled}
      - id: ethos-u55/resize-mode
        summary: RESIZE takes the nearest neighbour.
        clause: Vela's compiler
        require: mode != 'BILINEAR' or is_copy
        message: the mode is BILINEAR, but Vela compiles only NEAREST_NEIGHBOR for this NPU
        help: Use the nearest neighbour or a TRANSPOSE_CONV2D, or resize outside the graph.
        passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
        fails: {in_t: i8, out_t: i32}
      - id: ethos-u55/resize-factor
        summary: RESIZE enlarges 2, 4 or 8 times, unless it only copies its input or repeats one pixel.
        clause: Vela's constraints
        after: [output-size, ethos-u55/resize-mode]
        when: is_upscaled
        require: factor in [2, 4, 8] and (factor_y > 1 or IH == 1) and (factor_x > 1 or IW == 1)
        message: >-
          the scale is {scale_y_n}/{scale_y_d} by {scale_x_n}/{scale_x_d}, but the NPU enlarges both sides 2, 4 or 8
          times
        help: Resize in several steps, or outside the graph.
        passes: {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [8, 1, 8, 1]", output: 1x25x25x3x_}
        fails: {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [3, 1, 3, 1]", output: 1x10x10x3x_}
      - id: ethos-u55/resize-alignment
        summary: RESIZE aligns the corners, or uses half-pixel centres.
        clause: Vela's compiler
        after: ethos-u55/resize-factor
        when: is_upscaled
        require: has_half_pixels or has_aligned_corners
        message: >-
          the scale {scale.values}, offset {offset.values} and border {border.values} give neither aligned corners nor
          half-pixel centres, and Vela needs one of them
        help: >-
          For half-pixel centres, use a scale of {2 * factor}/2, an offset of {1 - factor} and a border of {factor - 1}.
        passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
        fails: {in_t: i8, mode: NEAREST_NEIGHBOR, border: "shape = [1, 1]", output: 1x8x8x3x_}
      - id: ethos-u55/resize-batch
        summary: RESIZE enlarges one image at a time.
        clause: Vela's compiler
        when: is_upscaled
        require: N == 1
        message: the batch is {N}, but the NPU resizes one image at a time
        help: Export the model with a batch of 1.
        passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
        fails: {in_t: i8, mode: NEAREST_NEIGHBOR, input: 2x4x4x3x_, output: 2x7x7x3x_}
