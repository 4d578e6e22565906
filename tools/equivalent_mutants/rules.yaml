# The mutants that no example can tell from their condition, by file and by reason.
rules/0.80/operators/mul.yaml:
  The quantity cannot be on that side of the bound.:
    - "shift_amount let, len(inputs) == 3 -> len(inputs) >= 3"
rules/0.80/operators/pad.yaml:
  The quantity cannot be on that side of the bound.:
    - "zero-point-range when, len(inputs) == 2 -> len(inputs) <= 2"
rules/0.80/operators/reshape.yaml:
  The quantity cannot be on that side of the bound.:
    - "sizes let, size == -9223372036854775808 -> size <= -9223372036854775808"
rules/0.80/operators/rescale.yaml:
  The type's own range already decides these values.:
    - "sides let, ['ui8', 'ui16'] -> ['ui16']"
    - "zero-point-range require, 0 <= zero_point -> 0 <= zero_point + 1"
    - "zero-point-range require, 0 <= zero_point -> 0 < zero_point"
  It changes only a message, which the golden messages pin.:
    - "multiplier-not-negative each, [channel] -> []"
    - "shift-range each, [channel] -> []"
rules/0.80/operators/tile.yaml:
  The quantity cannot be on that side of the bound.:
    - "times let, len(inputs) == 2 -> len(inputs) >= 2"
    - "length let, len(inputs) == 2 -> len(inputs) >= 2"
rules/1.0/operators/cast.yaml:
  An integer is never NaN, and the test only saves reading it.:
    - "nan when, is_float(in_t) and is_integer(out_t) and input.is_constant -> is_integer(out_t) and input.is_constant"
rules/1.0/operators/concat.yaml:
  The first input always agrees with itself.:
    - "ranks-match each, 1: -> 0:"
    - "sizes-match each, 1: -> 0:"
  It only adds a finding to a graph that already has an error.:
    - "output-too-small when, not known(shares) -> True"
rules/1.0/operators/cond_if.yaml:
  It only adds a finding to a graph that already has an error.:
    - "branches-agree when, not all((known(operand.shape) for operand in input_list)) -> True"
rules/1.0/operators/const_shape.yaml:
  The 0 only gives an empty list a maximum.:
    - "MAX_LOG2_SIZE limits, [0] -> [1]"
    - "MAX_LOG2_SIZE limits, [0] -> [-1]"
  It only lets inference solve the equation for an output whose length is open.:
    - "length when, values.shape != [1] or not known(output.size) or output.size != 0 -> values.shape != [1] or output.size != 0"
rules/1.0/operators/mul.yaml:
  "The guard only saves work: where it is false, the requirement holds or another check fails.":
    - "overflow when, in_t == 'i32' and input1.is_constant and input2.is_constant and (shift_amount > 0) -> input1.is_constant and input2.is_constant and (shift_amount > 0)"
rules/1.0/operators/pad.yaml:
  It only adds a finding to a graph that already has an error.:
    - "output-too-small each,  for d, size in enumerate(input_shape) if not known(size) ->  for d, size in enumerate(input_shape)"
rules/1.0/operators/pow.yaml:
  "The guard only saves work: where it is false, the requirement holds or another check fails.":
    - "zero-base when, input1.is_constant and input2.is_constant and (len(find(input1, 0)) > 0) -> input2.is_constant and len(find(input1, 0)) > 0"
    - "zero-base when, input1.is_constant and input2.is_constant and (len(find(input1, 0)) > 0) -> input1.is_constant and input2.is_constant"
    - "zero-base when, len(find(input1, 0)) > 0 -> len(find(input1, 0)) >= 0"
  It only adds a finding to a graph that already has an error.:
    - "base-may-be-negative when, input2.is_constant and (not input1.is_constant) and is_whole(input2) -> input2.is_constant and is_whole(input2)"
rules/1.0/operators/rescale.yaml:
  The list has one item.:
    - "centred let, index[-1] if per_channel else 0 -> index[-1] if per_channel else -1"
  No type that the operator takes has a width that tells them apart.:
    - "zero-point require, bits(element) == 8 -> bits(element) <= 8"
    - "zero-point require, bits(element) == 16 -> bits(element) <= 16"
    - "unsigned-zero-point require, bits(element) == 16 -> bits(element) >= 16"
    - "unsigned-width require, bits(in_t) <= 16 -> bits(in_t) <= 17"
    - "unsigned-width require, bits(out_t) <= 16 -> bits(out_t) <= 17"
    - "result-range when, bits(in_t) >= 32 -> bits(in_t) >= 31"
  It only adds a finding to a graph that already has an error.:
    - "unsigned-zero-point require, bits(element) == 16 and is_unsigned -> bits(element) == 16"
  "The guard only saves work: where it is false, the requirement holds or another check fails.":
    - "result-range when, not scale32 and bits(in_t) >= 32 and input.is_constant -> bits(in_t) >= 32 and input.is_constant"
    - "result-range when, not scale32 and bits(in_t) >= 32 and input.is_constant -> not scale32 and input.is_constant"
rules/1.0/operators/reshape.yaml:
  It changes only a message, which the golden messages pin.:
    - "resolved let, resolve(asked, input1.shape) if known(input1.rank) else asked -> asked"
  It only adds a finding to a graph that already has an error.:
    - "too-many-elements when, not known(output.size) -> True"
    - "no-grouping when, 'DYNAMIC-SIZES' in features and known([input1.rank, len(result)]) and (not known(input1.shape + result)) -> known([input1.rank, len(result)]) and (not known(input1.shape + result))"
  It changes only whether a check counts as undecided where a size or a constant is not known.:
    - "element-count require, counts_can_match(input1.shape, result) and input1.size == product(result) -> counts_can_match(input1.shape, result)"
    - "element-count require, input1.size == product(result) -> input1.size <= product(result)"
    - "element-count require, input1.size == product(result) -> input1.size >= product(result)"
  Unknown sizes leave the note out either way.:
    - "no-grouping when, [input1.rank, len(result)] -> [input1.rank]"
rules/1.0/operators/resize.yaml:
  It only leaves the check undecided for a dynamic size.:
    - "nearest-shift when, [all((size == 1 or (gcd(n, d) == 2 and n * size == d * out) for size, out, n, d in ratios)), false] -> [all((size == 1 or (gcd(n, d) == 2 and n * size == d * out) for size, out, n, d in ratios))]"
  A size is at least 1, and the numerator is even.:
    - "nearest-shift when, size == 1 -> size <= 1"
    - "nearest-shift when, n > 2 -> n > 3"
  It only adds a finding to a graph that already has an error.:
    - "mode-type when, in_t in ['i8', 'i16'] and out_t in [in_t, wide_t] -> in_t in ['i8', 'i16']"
    - "output-reachable require, known(size) or (span >= 0 and span % numerator == 0) -> span >= 0 and span % numerator == 0"
rules/1.0/operators/slice.yaml:
  It only adds a finding to a graph that already has an error.:
    - "extents let, extent == -1 -> extent <= -1"
rules/1.0/operators/table.yaml:
  It only adds a finding to a graph that already has an error.:
    - "length when, in_t in ['i8', 'i16'] -> True"
  It changes only whether a check counts as undecided where a size or a constant is not known.:
    - "slope when, in_t == 'i16' and input1.is_constant and (len(steep) > 0) -> in_t == 'i16' and len(steep) > 0"
  "The guard only saves work: where it is false, the requirement holds or another check fails.":
    - "slope when, in_t == 'i16' and input1.is_constant and (len(steep) > 0) -> in_t == 'i16' and input1.is_constant"
    - "slope when, len(steep) > 0 -> len(steep) >= 0"
rules/1.0/operators/tile.yaml:
  It only adds a finding to a graph that already has an error.:
    - "output-not-multiple require, known(input_shape[d]) or output.shape[d] % count == 0 -> output.shape[d] % count == 0"
rules/1.0/operators/transpose.yaml:
  The quantity cannot be on that side of the bound.:
    - "perms-distinct require, count(order, d) == 1 -> count(order, d) <= 1"
rules/1.0/operators/transpose_conv2d.yaml:
  It only adds a finding to a graph that already has an error.:
    - "output-reachable require, known([size, kernel]) or (out - before - after >= (first_known([size, 1]) - 1) * step + first_known([kernel, 1]) and (out - before - after - kernel) % step == 0) -> out - before - after >= (first_known([size, 1]) - 1) * step + first_known([kernel, 1]) and (out - before - after - kernel) % step == 0"
rules/1.0/operators/while_loop.yaml:
  It only adds a finding to a graph that already has an error.:
    - "carried-agree when, not all((known(operand.shape) for operand in input_list)) -> True"
rules/1.0/templates/axis.yaml:
  The list has one item.:
    - "rank let, inputs[0] -> inputs[-1]"
rules/1.0/templates/broadcast.yaml:
  The first input always agrees with itself.:
    - "ranks-match each, 1: -> 0:"
rules/1.0/templates/fourier.yaml:
  The quantity cannot be on that side of the bound.:
    - "power-of-two require, size & size - 1 == 0 -> size & size - 1 <= 0"
rules/1.0/templates/negation.yaml:
  No type that the operator takes has a width that tells them apart.:
    - "overflow when, bits(in_out_t) >= 32 -> bits(in_out_t) >= 31"
rules/1.0/templates/pooling.yaml:
  It decides only what is inferred, which tests/fixes/test_static_shapes.py holds.:
    - "may_round_up let, count([(side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) for side in sides], true) > 0 -> count([(side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) for side in sides], true) > 1"
    - "may_round_up let, count([(side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) for side in sides], true) > 0 -> count([(side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) for side in sides], true) < 0"
    - "may_round_up let, (side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) -> (side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) + 1"
    - "may_round_up let, (side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0) -> (side.size + side.before + side.after - side.extent) % side.step < max(side.step + side.after - side.extent, 0)"
    - "may_round_up let, side.size + side.before + side.after - side.extent -> side.size + side.before + side.after"
    - "may_round_up let, side.size + side.before + side.after - side.extent -> side.extent"
    - "may_round_up let, side.size + side.before + side.after -> side.size + side.before"
    - "may_round_up let, side.size + side.before + side.after -> side.after"
    - "may_round_up let, side.size + side.before -> side.size"
    - "may_round_up let, side.size + side.before -> side.before"
    - "may_round_up let, side.step + side.after - side.extent -> side.step + side.after"
    - "may_round_up let, side.step + side.after - side.extent -> side.extent"
    - "may_round_up let, side.step + side.after -> side.step"
    - "may_round_up let, side.step + side.after -> side.after"
    - "may_round_up let, max(side.step + side.after - side.extent, 0) -> max(side.step + side.after - side.extent, 1)"
    - "output-size when, is_window_valid and (not may_round_up) -> is_window_valid or not may_round_up"
    - "output-size when, is_window_valid and (not may_round_up) -> not may_round_up"
    - "output-size when, is_window_valid and (not may_round_up) -> is_window_valid"
    - "output-size when, is_window_valid and (not may_round_up) -> True"
  Padding must be below the kernel, so no valid graph has it at the limit.:
    - "MAX_KERNEL limits, pad_bottom -> pad_bottom + 1"
    - "MAX_KERNEL limits, pad_left -> pad_left + 1"
    - "MAX_KERNEL limits, pad_right -> pad_right + 1"
    - "MAX_KERNEL limits, pad_top -> pad_top + 1"
rules/1.0/templates/window.yaml:
  It only adds a finding to a graph that already has an error.:
    - "window-fits when, is_window_valid -> True"
    - "output-size when, is_window_valid -> True"
    - "output-reachable require, known([size, extent]) or (size + before + after > (out - 1) * step and (out - 1) * step + extent > before + after) -> size + before + after > (out - 1) * step and (out - 1) * step + extent > before + after"
rules/1.1/operators/arithmetic_right_shift.yaml:
  It only adds a finding to a graph that already has an error.:
    - "round-needs-integer-profile when, in_out_t == 'i64' -> True"
rules/1.1/operators/cast_from_block_scaled.yaml:
  It only adds a finding to a graph that already has an error.:
    - "scaled let, [] if known(input_data.shape) else [(output_data, input_scale)] -> [(output_data, input_scale)]"
rules/1.1/operators/cast_to_block_scaled.yaml:
  It only adds a finding to a graph that already has an error.:
    - "scaled let, [] if known(output_data.shape) else [(input_data, output_scale)] -> [(input_data, output_scale)]"
rules/1.1/operators/reshape_block_scaled.yaml:
  The quantity cannot be on that side of the bound.:
    - "has_scales let, len(inputs) == 3 -> len(inputs) >= 3"
  It changes only whether a check counts as undecided where a size or a constant is not known.:
    - "element-count require, counts_can_match(input.shape, result) and input.size == product(result) -> counts_can_match(input.shape, result)"
    - "element-count require, input.size == product(result) -> input.size <= product(result)"
    - "element-count require, input.size == product(result) -> input.size >= product(result)"
  It only adds a finding to a graph that already has an error.:
    - "scale-count when, has_scales and (not known(input.shape + output.shape)) -> has_scales or not known(input.shape + output.shape)"
    - "scale-count when, has_scales and (not known(input.shape + output.shape)) -> not known(input.shape + output.shape)"
    - "scale-count when, has_scales and (not known(input.shape + output.shape)) -> has_scales"
    - "scale-count when, has_scales and (not known(input.shape + output.shape)) -> True"
rules/1.1/operators/resize.yaml:
  A block has 1 element or 32.:
    - "block-scaled-mode when, block_of(in_t) > 1 -> block_of(in_t) > 2"
rules/1.1/operators/row_gather_block_scaled.yaml:
  The quantity cannot be on that side of the bound.:
    - "has_scales let, len(inputs) == 4 -> len(inputs) >= 4"
  It only adds a finding to a graph that already has an error.:
    - "scaled let, [] if known(values.shape + values_scale.shape) else [(output, output_scale)] -> [(output, output_scale)]"
rules/1.1/operators/slice.yaml:
  A block has 1 element or 32.:
    - "whole-blocks when, block_of(in_out_t) > 1 -> block_of(in_out_t) > 2"
  "The guard only saves work: where it is false, the requirement holds or another check fails.":
    - "whole-blocks when, block_of(in_out_t) > 1 -> block_of(in_out_t) >= 1"
    - "whole-blocks when, block_of(in_out_t) > 1 -> True"
rules/1.1/operators/transpose.yaml:
  A block has 1 element or 32.:
    - "blocks-stay-innermost when, block_of(in_out_t) > 1 -> block_of(in_out_t) > 2"
  The quantity cannot be on that side of the bound.:
    - "blocks-stay-innermost require, order[-1] == len(order) - 1 -> order[-1] >= len(order) - 1"
rules/1.1/templates/scaled-zero-points.yaml:
  A block has 1 element or 32.:
    - "needed_t let, block_of(tensor.element) > 1 -> block_of(tensor.element) > 2"
rules/1.1/templates/separate-scales.yaml:
  A block has 1 element or 32.:
    - "block let, 32 if block_size == 'BLOCK_SIZE_32' else 1 -> 32 if block_size == 'BLOCK_SIZE_32' else 0"
    - "block-size require, block > 1 -> block > 2"
rules/1.1/templates/shape-arithmetic.yaml:
  The 0 only gives an empty list a maximum.:
    - "MAX_LOG2_SIZE limits, [0] -> [1]"
    - "MAX_LOG2_SIZE limits, [0] -> [-1]"
rules/general/tensor.yaml:
  It only adds a finding to a graph that already has an error.:
    - "tensor/dynamic-size require, not known(tensor.rank) or known(tensor.shape) -> known(tensor.shape)"
  It changes only whether a check counts as undecided where a size or a constant is not known.:
    - "tensor/size-below-one when, known(tensor.rank) -> True"
    - "tensor/size-below-one require,  for size in tensor.shape if known(size) ->  for size in tensor.shape"
    - "tensor/too-many-elements when, known(tensor.rank) -> True"
  A block has 1 element or 32.:
    - "tensor/partial-block when, block_of(tensor.element) > 1 -> block_of(tensor.element) > 2"
rules/general/quant.yaml:
  MLIR has no spelling for a type that tells them apart.:
    - "quant/storage-width require, is_integer(storage) and bits(storage) <= 32 -> bits(storage) <= 32"
    - "quant/expressed-type require, expressed == '' and len(scales) == 0 -> expressed == ''"
    - "quant/expressed-type require, len(scales) == 0 -> len(scales) >= 0"
    - "quant/undivided-axis require, count == 1 -> count <= 1"
  It changes only whether a check counts as undecided for a type with no axis.:
    - "quant/axis when, per_axis -> True"
    - "quant/scale-count when, per_axis -> True"
rules/1.0/operators/rfft2d.yaml:
  It only adds a finding to a graph that already has an error.:
    - "output-reachable require, known(W) or OW - 1 & OW - 2 == 0 -> OW - 1 & OW - 2 == 0"
  The quantity cannot be on that side of the bound.:
    - "output-reachable require, OW - 1 & OW - 2 == 0 -> OW - 1 & OW - 2 <= 0"
