# The mutants of the profiles' conditions that no example catches, by file and by reason.
profiles/ethos-u/rescale-pairs.yaml:
  The quantity cannot be on that side of the bound.:
    - "first_only_widens let, first_rescale.multiplier.value == 1 << bit_length(first_rescale.multiplier.value) - 1 -> first_rescale.multiplier.value <= 1 << bit_length(first_rescale.multiplier.value) - 1"
  No other operator has a multiplier, and an undecided note is not reported.:
    - "ethos-u/rescale-pair when, in_t == 'i32' and first_rescale == 'RESCALE' and (len(output.users) > 0) and all((user in ['ADD', 'SUB'] for user in output.users)) -> in_t == 'i32' and len(output.users) > 0 and all((user in ['ADD', 'SUB'] for user in output.users))"
    - "ethos-u/unsigned-rescale-pair when, out_t != 'i32' and first_rescale == 'RESCALE' and (input.users == ['RESCALE']) and (not (input_unsigned or output_unsigned)) -> out_t != 'i32' and input.users == ['RESCALE'] and (not (input_unsigned or output_unsigned))"
  The U55 has no narrower shift, so an example that told them apart would have an error there.:
    - "ethos-u/shifted-rescale when, in_t == 'i32' and out_t == 'i32' and (left_shift == 'LOGICAL_LEFT_SHIFT') and (left_shift.input1.producer == 'CAST') and (len(output.users) > 0) and all((user in ['ADD', 'SUB', 'RESHAPE'] for user in output.users)) -> out_t == 'i32' and left_shift == 'LOGICAL_LEFT_SHIFT' and (left_shift.input1.producer == 'CAST') and (len(output.users) > 0) and all((user in ['ADD', 'SUB', 'RESHAPE'] for user in output.users))"
  It only adds a finding to a graph that already has an error.:
    - "can_merge let, 0 <= left_shift.input2.value and left_shift.input2.value <= 16 -> left_shift.input2.value <= 16"
    - "can_merge let, 0 <= left_shift.input2.value -> 0 <= left_shift.input2.value + 1"
    - "only_subtracts_128 let, first_rescale.in_t == 'i8' and first_rescale.input_unsigned and (not first_rescale.output_unsigned) and (first_rescale.multiplier.value == 1 << first_rescale.shift.value) and (first_rescale.input_zero % 256 - first_rescale.output_zero == 128) -> first_rescale.in_t == 'i8' and first_rescale.input_unsigned and (first_rescale.multiplier.value == 1 << first_rescale.shift.value) and (first_rescale.input_zero % 256 - first_rescale.output_zero == 128)"
profiles/ethos-u/reshaped-rescale.yaml:
  No other operator has per_channel, and an undecided note is not reported.:
    - "ethos-u/reshaped-rescale when, in_out_t == 'i32' and scaling == 'RESCALE' and (input1.users == ['RESHAPE']) and (len(output.users) > 0) -> in_out_t == 'i32' and input1.users == ['RESHAPE'] and (len(output.users) > 0)"
profiles/ethos-u55.yaml:
  Any true value will do.:
    - "encodes_weights let, True -> 2"
    - "is_conv2d let, True -> 2"
  The quantity cannot be on that side of the bound.:
    - "is_conv2d let, C == 1 -> C <= 1"
profiles/ethos-u55/argmax.yaml:
  The quantity cannot be on that side of the bound.:
    - "ethos-u55/argmax-axis require, axis == rank - 1 -> axis >= rank - 1"
    - "ethos-u55/argmax-batch require, product(input.shape[:-3]) == 1 -> product(input.shape[:-3]) <= 1"
profiles/ethos-u55/conv3d.yaml:
  The quantity cannot be on that side of the bound.:
    - "ethos-u55/kernel-depth require, KD == 1 -> KD <= 1"
profiles/ethos-u55/convolutions.yaml:
  A stride of 2 is within every limit.:
    - "steps let, stride_y if OH > 1 else 1 -> stride_y if OH > 1 else 2"
    - "steps let, stride_x if OW > 1 else 1 -> stride_x if OW > 1 else 2"
  Padding matters only where there is no dilation.:
    - "is_padded let, (KH - 1) * dilation_y -> KH - 1"
    - "is_padded let, (KW - 1) * dilation_x -> KW - 1"
  The quantity cannot be on that side of the bound.:
    - "outer_pad let, input.rank == 4 -> input.rank <= 4"
    - "has_merged_pad let, max(pad + outer_pad_batch + outer_pad_channels) == 0 -> max(pad + outer_pad_batch + outer_pad_channels) <= 0"
  Padding of the batch or the channels, or none at all, is not merged either way.:
    - "outer_pad let, [0 for amount in range(8)] -> [1 for amount in range(8)]"
    - "outer_pad let, [0 for amount in range(8)] -> [-1 for amount in range(8)]"
    - "outer_pad let, range(8) -> range(9)"
    - "outer_pad let, range(8) -> range(7)"
    - "outer_pad_width let, 4:6 -> 4:7"
profiles/ethos-u55/leaky-relu.yaml:
  No other operator has per_channel, and an undecided note is not reported.:
    - "ethos-u55/wide-leaky-relu when, in_t == 'i32' and choice in ['MAXIMUM', 'MINIMUM'] and (branches == ['RESCALE', 'RESCALE']) -> in_t == 'i32' and choice in ['MAXIMUM', 'MINIMUM']"
  It only adds a finding to a graph that already has an error.:
    - "ethos-u55/wide-leaky-relu when, in_t == 'i32' and choice in ['MAXIMUM', 'MINIMUM'] and (branches == ['RESCALE', 'RESCALE']) -> choice in ['MAXIMUM', 'MINIMUM'] and branches == ['RESCALE', 'RESCALE']"
    - "is_leaky_relu let, per_channel or output_unsigned or any((each.per_channel or each.input_unsigned for each in branches)) -> per_channel or any((each.per_channel or each.input_unsigned for each in branches))"
    - "is_leaky_relu let, each.per_channel or each.input_unsigned -> each.per_channel"
profiles/ethos-u55/pools.yaml:
  The quantity cannot be on that side of the bound.:
    - "ethos-u55/pool-stride require, out == 1 -> out <= 1"
profiles/ethos-u55/rescale.yaml:
  The operator has one input.:
    - "sum_input let, input.sources[0] -> input.sources[-1]"
  With so long a last axis, a sum along another already breaks sum-size.:
    - "ends_long_sum let, input.shape[-1:] == [1] and input.producer == 'REDUCE_SUM' and (input.users == ['RESCALE']) and (sum_input.shape[-1] > MAX_DIMENSION) -> input.producer == 'REDUCE_SUM' and input.users == ['RESCALE'] and (sum_input.shape[-1] > MAX_DIMENSION)"
  Only a multiplier for each of 65537 channels would tell; tools/vela_probes.py makes such graphs.:
    - "sum_is_widened let, sum_input.producer == 'RESCALE' and sum_input.sources[0].element != 'i32' and (sum_multiplier.shape == [1]) and (sum_multiplier.value == 1 << sum_shift.value) -> sum_input.producer == 'RESCALE' and sum_input.sources[0].element != 'i32' and (sum_multiplier.value == 1 << sum_shift.value)"
  One more than a power of two is no power of two, as a shift is at least 2.:
    - "ethos-u55/long-sum-scale require, multiplier.value <= 1 << shift.value -> multiplier.value <= (1 << shift.value) + 1"
  A multiplier is at least its highest bit, and one below 2 passes anyway.:
    - "is_power_of_two let, multiplier.value == 1 << bit_length(multiplier.value) - 1 -> multiplier.value <= 1 << bit_length(multiplier.value) - 1"
profiles/ethos-u55/resize.yaml:
  The quantity cannot be on that side of the bound.:
    - "is_copy let, scale_y_n == scale_x_n -> scale_y_n <= scale_x_n"
    - "is_copy let, scale_x_n == 1 -> scale_x_n <= 1"
    - "ethos-u55/resize-factor require, IH == 1 -> IH <= 1"
    - "ethos-u55/resize-factor require, IW == 1 -> IW <= 1"
    - "ethos-u55/resize-batch require, N == 1 -> N <= 1"
profiles/ethos-u55/reverse.yaml:
  The quantity cannot be on that side of the bound.:
    - "ethos-u55/reverse-axis when, rank == 4 -> rank <= 4"
    - "ethos-u55/reverse-axis when, input1.shape[0] == 1 -> input1.shape[0] <= 1"
profiles/ethos-u55/transpose-conv2d.yaml:
  The quantity cannot be on that side of the bound.:
    - "step_y let, OH - max(out_pad_top, 0) - max(out_pad_bottom, 0) == 1 -> OH - max(out_pad_top, 0) - max(out_pad_bottom, 0) <= 1"
    - "step_x let, OW - max(out_pad_left, 0) - max(out_pad_right, 0) == 1 -> OW - max(out_pad_left, 0) - max(out_pad_right, 0) <= 1"
    - "ethos-u55/transposed-stride require, IH == KH -> IH <= KH"
    - "ethos-u55/transposed-stride require, KH == 1 -> KH <= 1"
    - "ethos-u55/transposed-stride require, IW == KW -> IW <= KW"
    - "ethos-u55/transposed-stride require, KW == 1 -> KW <= 1"
profiles/ethos-u55/transpose.yaml:
  The quantity cannot be on that side of the bound.:
    - "sorted_1 let, d == sorted_0[0] -> d <= sorted_0[0]"
    - "is_direct let, a == input1.rank - 2 -> a >= input1.rank - 2"
    - "is_direct let, product(sizes[:-3]) == 1 -> product(sizes[:-3]) <= 1"
  An order has each dimension once.:
    - "b let, [k for k, d in enumerate(sorting_orders[a]) if d == perms[a]][0] -> [k for k, d in enumerate(sorting_orders[a]) if d == perms[a]][-1]"
  In a direct swap this adds only the two swapped sizes, which transpose-size bounds.:
    - "moves_to_back let, b < input1.rank - 1 and (not is_direct) -> b < input1.rank - 1"
  Wherever the steps would fail, a merged TRANSPOSE has the warning transpose-fold.:
    - "ethos-u55/transpose-steps when, moves_data and (not is_merged_transpose) -> moves_data"
  65537 is prime, so one size has it, and that already breaks transpose-size.:
    - "ethos-u55/transpose-steps require, fold <= MAX_DIMENSION -> fold <= MAX_DIMENSION + 1"
profiles/ethos-u85.yaml:
  Any true value will do.:
    - "encodes_weights let, True -> 2"
