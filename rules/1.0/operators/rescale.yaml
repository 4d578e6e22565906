format: 1
op: RESCALE
summary: Scales integers into another quantised range.
traits: [elementwise]
inputs:
  input: {type: in_t, shape: S}
  multiplier: {type: mul_t, shape: [NC], constant: unless EXT-DYNAMIC}
  shift: {type: i8, shape: [NC], constant: unless EXT-DYNAMIC}
  input_zp: {type: in_t, values: [input_zero], constant: unless EXT-DYNAMIC}
  output_zp: {type: out_t, values: [output_zero], constant: unless EXT-DYNAMIC}
attributes:
  scale32: bool
  rounding_mode: rounding_mode
  per_channel: bool
  input_unsigned: bool
  output_unsigned: bool
outputs:
  output: {type: out_t, shape: S}
types:
  - {in_t: [i8, i16, i32], out_t: [i8, i16, i32], mul_t: [i32, i16], needs: PRO-INT}
  - {in_t: i48, out_t: [i8, i16, i32], mul_t: [i16, i32], needs: EXT-INT16}
let:
  sides:
    input: {element: in_t, is_unsigned: input_unsigned, zero_point: input_zero}
    output: {element: out_t, is_unsigned: output_unsigned, zero_point: output_zero}
  input_side: sides[0]
  output_side: sides[1]
  input_offset: input_side.zero_point % (1 << bits(in_t)) if input_side.is_unsigned else input_side.zero_point
  channels: S[-1] if per_channel else 1
  multipliers: multiplier.values
  shifts: shift.values
  # The inputs that decide each channel's range: their index, their value less the zero point, and their channel.
  centred: >-
    [(index, value - input_offset, index[-1] if per_channel else 0)
     for index, value in channel_extremes(input, channels, input_side.is_unsigned)]
checks:
  - id: zero-point
    summary: Only 8-bit and unsigned 16-bit values have a zero point other than 0.
    clause: ERROR_IF
    breach: invalid
    each: side, element, is_unsigned, zero_point in sides
    require: bits(element) == 8 or (bits(element) == 16 and is_unsigned) or zero_point == 0
    let: {signedness: "'unsigned' if is_unsigned else 'signed'"}
    message: "{side}_zp is {zero_point}, but must be 0 for {signedness} {element}"
    help: Set it to 0, and apply the offset with an ADD. An output then saturates before the offset, and not after it.
    passes: {input_zp: 1x_ = 5}
    fails:
      - {in_t: i16, input_zp: 1x_ = 5}
      - {out_t: i16, output_zp: 1x_ = -1}
      - {in_t: i32, input_unsigned: true, input_zp: 1x_ = 1}
  - id: unsigned-zero-point
    summary: The zero point of unsigned 16-bit values is 0 or 32768.
    clause: ERROR_IF
    breach: invalid
    each: side, element, is_unsigned, zero_point in sides
    require: not (bits(element) == 16 and is_unsigned) or zero_point % 65536 in [0, 32768]
    message: "{side}_zp is {zero_point % 65536}, but must be 0 or 32768 for unsigned 16-bit values"
    help: Quantise symmetrically, which gives other stored values.
    passes: [{in_t: i16, input_unsigned: true, input_zp: 1x_ = -32768}, {in_t: i16, input_unsigned: true}]
    fails: {in_t: i16, input_unsigned: true, input_zp: 1x_ = 5}
  - id: scale32-i48
    summary: An i48 input takes a 16-bit multiplier.
    clause: ERROR_IF
    breach: invalid
    require: not (scale32 and in_t == 'i48')
    message: scale32 is true, but must be false for an i48 input
    help: Set scale32 to false, keep the top 16 bits of the multiplier as an i16, and lower the shift by 16. That rounds the scale.
    passes: {flags: --extension int16, in_t: i48, scale32: false}
    fails: {flags: --extension int16, in_t: i48, mul_t: i32}
  - id: double-round
    summary: Double rounding takes a 32-bit multiplier.
    clause: ERROR_IF
    breach: invalid
    require: scale32 or rounding_mode != 'DOUBLE_ROUND'
    message: DOUBLE_ROUND needs scale32, which is false
    help: Use a 32-bit multiplier, or SINGLE_ROUND, which rounds some results the other way.
    passes: {flags: --extension doubleround, rounding_mode: DOUBLE_ROUND}
    fails: {flags: --extension doubleround, rounding_mode: DOUBLE_ROUND, scale32: false, mul_t: i16}
  - id: both-unsigned
    summary: At most one side is unsigned.
    clause: ERROR_IF
    breach: invalid
    require: not (input_unsigned and output_unsigned)
    message: input_unsigned and output_unsigned are both true, but only one may be
    help: Rescale to a signed type, and from there to the unsigned one.
    passes: {input_unsigned: true}
    fails: {input_unsigned: true, output_unsigned: true}
  - id: unsigned-width
    summary: Where one side is unsigned, both have at most 16 bits.
    clause: ERROR_IF
    breach: invalid
    when: input_unsigned or output_unsigned
    require: bits(in_t) <= 16 and bits(out_t) <= 16
    let: {flag: "'input_unsigned' if input_unsigned else 'output_unsigned'"}
    message: "{flag} is true from {in_t} to {out_t}, but an unsigned rescale is between i8 and i16 only"
    help: Go through signed i8 or i16 with a second RESCALE.
    passes: [{in_t: i16, output_unsigned: true}, {out_t: i16, input_unsigned: true}]
    fails: [{in_t: i32, output_unsigned: true}, {out_t: i32, input_unsigned: true}]
  - id: per-channel-rank
    summary: Scaling per channel needs a dimension to hold the channels.
    clause: ERROR_IF
    breach: invalid
    require: not per_channel or len(S) >= 1
    message: per_channel is true, but the input has rank 0
    help: Set per_channel to false.
    passes: [{input: _, output: _}, {input: 1x_, output: 1x_, per_channel: true}]
    fails: {input: _, output: _, per_channel: true}
  - id: multiplier-type
    summary: The multiplier is i32 under scale32, and i16 otherwise.
    clause: Arguments
    breach: invalid
    after: [scale32-i48, double-round]
    let: {needed_t: "'i32' if scale32 else 'i16'"}
    require: mul_t == needed_t
    message: the multiplier is {mul_t}, but scale32 = {scale32} needs {needed_t}
    help: Set scale32 to {not scale32}, or make the multiplier {needed_t}.
    fails: {scale32: false}
  - id: channel-count
    summary: There is one multiplier and one shift, or one of each for every channel.
    clause: Arguments
    breach: invalid
    after: per-channel-rank
    require: NC == channels
    message: there are {NC} multipliers and shifts, but per_channel = {per_channel} needs {channels}
    help: Channels are the input's last dimension.
    passes:
      - {per_channel: true, multiplier: 3x_ = 16384, shift: 3x_ = 30}
      - {per_channel: true, input: 3x2x1x_, output: 3x2x1x_}
    fails:
      - {per_channel: true}
      - {multiplier: 3x_ = 16384, shift: 3x_ = 30}
      - {flags: --profile dialect, per_channel: true, input: "*x_"}
  - id: multiplier-not-negative
    summary: No multiplier is negative.
    clause: REQUIRE
    breach: invalid
    each: index, value in extremes(multiplier)
    require: value >= 0
    message: the multiplier at {index} is {value}, below 0
    help: Use a positive scale, and NEGATE the result. Halves then round the other way.
    passes: {multiplier: 1x_ = 0}
    fails: {multiplier: 1x_ = -1}
  - id: shift-range
    summary: Each shift is between 2 and 62.
    clause: REQUIRE
    breach: invalid
    each: index, amount in extremes(shift)
    require: 2 <= amount <= 62
    message: the shift at {index} is {amount}, outside 2 to 62
    help: >-
      {'The scale is too large: split it over two RESCALEs, which round twice.' if amount < 2 else
      'The scale is nearly 0: shift the multiplier right by the excess and use 62.'}
    passes: [{shift: 1x_ = 2}, {shift: 1x_ = 62}]
    fails: [{shift: 1x_ = 1}, {shift: 1x_ = 63}]
  - id: input-range
    summary: A constant input, less its zero point, fits in as many bits as the 32-bit multiplier's shift.
    clause: REQUIRE
    breach: invalid
    after: [channel-count, shift-range]
    when: scale32 and input.is_constant
    each: index, value, channel in centred
    require: bit_length(value) < shifts[channel]
    message: the input at {index}, less its zero point, is {value}, too large for a shift of {shifts[channel]}
    help: Raise the shift, and the multiplier with it.
    passes:
      - {input: 2x3x_ = 7, shift: 1x_ = 4}
      - {input: 2x3x_ = -13, input_zp: 1x_ = -5, shift: 1x_ = 4}
      - {input: 2x3x_ = -121, input_zp: 1x_ = -128, input_unsigned: true, shift: 1x_ = 4}
      - {input: 2x3x_ = -1, input_zp: 1x_ = 5, output_unsigned: true, shift: 1x_ = 4}
      - {input: "2x3x_ = [[0, 0, 0], [0, 0, 7]]", shift: 1x_ = 4}
    fails:
      - {input: 2x3x_ = 8, shift: 1x_ = 4}
      - {input: 2x3x_ = -14, input_zp: 1x_ = -5, shift: 1x_ = 4}
      - {input: 2x3x_ = -120, input_zp: 1x_ = -128, input_unsigned: true, shift: 1x_ = 4}
      - {input: "1x1x2x_ = [[[0, 8]]]", output: 1x1x2x_, per_channel: true, multiplier: "2x_ = [1, 1]",
         shift: "2x_ = [9, 4]"}
  - id: result-range
    summary: A constant input that a 16-bit multiplier scales fits i32, with and without the output's zero point.
    clause: REQUIRE
    breach: invalid
    after: [channel-count, multiplier-not-negative, shift-range]
    when: not scale32 and bits(in_t) >= 32 and input.is_constant
    each: >-
      index, scaled in
      [(index, (value * multipliers[c] + (1 << shifts[c] - 1)) >> shifts[c]) for index, value, c in centred]
    require: fits(scaled, 'i32') and fits(scaled + output_side.zero_point, 'i32')
    message: the input at {index} scales to {scaled}, which with the zero point {output_side.zero_point} overflows i32
    help: Lower the scale; TOSA saturates only after this step.
    passes:
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = 524287, shift: 1x_ = 2}
      - {in_t: i32, mul_t: i16, scale32: false}
      - {in_t: i32, input: 2x3x_ = 2047, multiplier: 1x_ = 2147483647, shift: 1x_ = 12}
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = 1908874353, multiplier: 1x_ = 9, shift: 1x_ = 3}
    fails:
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = 524288, shift: 1x_ = 2}
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = 1431655765, multiplier: 1x_ = 12, shift: 1x_ = 3}
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = 524288, shift: 1x_ = 2, output_zp: 1x_ = -1}
      - {in_t: i32, mul_t: i16, scale32: false, input: 2x3x_ = -524288, shift: 1x_ = 2, output_zp: 1x_ = -1}
      - {flags: --extension int16, in_t: i48, scale32: false, input: 2x3x_ = 524288, shift: 1x_ = 2}
fixes:
  round-once-exactly:
    for: attribute/needs-extension
    summary: INEXACT_ROUND becomes SINGLE_ROUND. So does DOUBLE_ROUND where no shift is above 31, since the two then agree.
    safety: safe
    when: rounding_mode == 'INEXACT_ROUND' or (rounding_mode == 'DOUBLE_ROUND' and scale32 and max(shifts) <= 31)
    message: changed {rounding_mode} to SINGLE_ROUND, which gives the same results here
    help: uses SINGLE_ROUND, which gives the same results here
    build:
      output: {like: this, rounding_mode: SINGLE_ROUND}
    example: [{rounding_mode: DOUBLE_ROUND, shift: 1x_ = 31}, {rounding_mode: INEXACT_ROUND, shift: 1x_ = 40}]
  round-once:
    for: attribute/needs-extension
    summary: DOUBLE_ROUND becomes SINGLE_ROUND, so a result near a half may round the other way. That can add up to many steps in the outputs.
    safety: unsafe
    when: rounding_mode == 'DOUBLE_ROUND' and scale32
    message: changed DOUBLE_ROUND to SINGLE_ROUND, which rounds some results the other way
    help: uses SINGLE_ROUND, which can move a model's outputs by many steps; --random-inputs measures how many
    build:
      output: {like: this, rounding_mode: SINGLE_ROUND}
    example: {rounding_mode: DOUBLE_ROUND, shift: 1x_ = 32}
  scale-before-reshape:
    summary: RESHAPE has no i48, so a RESCALE that follows one goes before it. An upgraded FULLY_CONNECTED needs this.
    safety: safe
    with_upgrade: true
    let:
      accumulator: input.sources[0]
    when: >-
      in_t == 'i48' and input.producer == 'RESHAPE' and known(S) and input.size == accumulator.size
      and (not per_channel or accumulator.shape[-1] == S[-1])
    message: moved RESCALE before the RESHAPE of i48
    help: rescales first, and reshapes the result
    build:
      scaled: {like: this, input: accumulator}
      output: {op: RESHAPE, input1: scaled, shape: S}
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x1x3xi48>) -> tensor<2x3xi16> {
        %sizes = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %m = "tosa.const"() <{values = dense<[16384, 20000, 30000]> : tensor<3xi16>}> : () -> tensor<3xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<3xi8>}> : () -> tensor<3xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
        %rows = tosa.reshape %x, %sizes : (tensor<2x1x3xi48>, !tosa.shape<2>) -> tensor<2x3xi48>
        %y = tosa.rescale %rows, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
          : (tensor<2x3xi48>, tensor<3xi16>, tensor<3xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<2x3xi16>
        return %y : tensor<2x3xi16>
      }
multiplications: output.size
example:
  input: 2x3x_
  multiplier: 1x_ = 16384
  shift: 1x_ = 30
  input_zp: 1x_ = 0
  output_zp: 1x_ = 0
  scale32: true
  rounding_mode: SINGLE_ROUND
  per_channel: false
  input_unsigned: false
  output_unsigned: false
  output: 2x3x_
