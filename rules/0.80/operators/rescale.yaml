format: 1
op: RESCALE
# LLVM 17 to 19 write no input_unsigned or output_unsigned: an unsigned element type says it.
inputs:
  multiplier: null
  shift: null
  input_zp: null
  output_zp: null
attributes:
  input_zp: int
  output_zp: int
  multiplier: ints
  shift: ints
  rounding_mode: null
  double_round: bool
  input_unsigned: {kind: bool, default: false}
  output_unsigned: {kind: bool, default: false}
types:
  - {in_t: [i8, i16, i32, i48, ui8, ui16], out_t: [i8, i16, i32, ui8, ui16]}
let:
  sides:
    input:
      element: input.storage
      is_unsigned: input_unsigned or input.storage in ['ui8', 'ui16']
      zero_point: input_zp
    output:
      element: output.storage
      is_unsigned: output_unsigned or output.storage in ['ui8', 'ui16']
      zero_point: output_zp
  multipliers: multiplier
  shifts: shift
  reads_unsigned: input_side.is_unsigned
  writes_unsigned: output_side.is_unsigned
drop: both-unsigned
checks:
  - amends: unsigned-zero-point
    passes:
      - {in_t: ui16, input_zp: 32768}
      - {in_t: i16, input_unsigned: true, input_zp: 32768}
      - {out_t: i16, output_unsigned: true, output_zp: 32768}
    fails: [{in_t: ui16, input_zp: 5}, {out_t: ui16, output_zp: 5}]
  - id: zero-point-range
    summary: A zero point is a value of its tensor's type.
    clause: Arguments
    after: [zero-point, unsigned-zero-point]
    each: side, element, is_unsigned, zero_point in sides
    require: fits(zero_point, element) or (is_unsigned and 0 <= zero_point < 1 << bits(element))
    message: "{side}_zp is {zero_point}, but {element} holds {limits(element)[0]} to {limits(element)[1]}"
    help: If the data is unsigned, give the {side} an unsigned type.
    passes: [{in_t: ui8, input_zp: 255}, {input_unsigned: true, input_zp: 255}]
    fails:
      - {input_zp: 128}
      - {input_zp: -129}
      - {input_unsigned: true, input_zp: 256}
      - {input_unsigned: true, input_zp: -129}
  - amends: scale32-i48
    passes: {in_t: i48, scale32: false}
    fails: {in_t: i48}
  - amends: double-round
    require: scale32 or not double_round
    message: double_round needs scale32, which is false
    help: Set double_round to false, or use a 32-bit multiplier.
    passes: {double_round: true}
    fails: {double_round: true, scale32: false}
  - amends: unsigned-width
    summary: Unsigned 16-bit values are not rescaled to or from i32.
    when: null
    require: >-
      not (reads_unsigned and bits(in_t) == 16 and out_t == 'i32')
      and not (writes_unsigned and bits(out_t) == 16 and in_t == 'i32')
    let: {narrow_side: "'input' if out_t == 'i32' else 'output'"}
    message: the {narrow_side} is unsigned and 16 bits wide, so the other side cannot be i32
    help: Go through signed i16 with a second RESCALE.
    passes:
      - {in_t: ui8, out_t: i32}
      - {in_t: i16, out_t: i32}
      - {in_t: i32, out_t: i16}
      - {in_t: i32, out_t: ui8}
      - {in_t: i16, out_t: ui16}
      - {in_t: i32, out_t: i32, input_unsigned: true, output_unsigned: true}
    fails: [{in_t: ui16, out_t: i32}, {in_t: i32, out_t: ui16}]
  - amends: per-channel-rank
    clause: Arguments
  - amends: multiplier-type
    summary: Without scale32, each multiplier fits i16.
    when: not scale32
    each: index, value in enumerate(multiplier)
    require: fits(value, 'i16')
    message: the multiplier at {[index]} is {value}, but must fit i16 since scale32 is false
    passes: [{scale32: false, multiplier: [32767]}, {multiplier: [32768]}]
    fails: {scale32: false, multiplier: [32768]}
  - amends: channel-count
    require: len(multiplier) == len(shift) == channels
    message: >-
      there are {len(multiplier)} multipliers and {len(shift)} shifts, but per_channel = {per_channel} needs {channels}
      of each
    passes: {per_channel: true, multiplier: [16384, 16384, 16384], shift: [30, 30, 30]}
    fails:
      - {per_channel: true}
      - {multiplier: [16384, 16384]}
      - {multiplier: [16384, 16384], shift: [30, 30]}
      - {per_channel: true, shift: [30, 30, 30]}
  - amends: multiplier-not-negative
    each: index, value in [([channel], value) for channel, value in enumerate(multiplier)]
  - amends: shift-range
    each: index, amount in [([channel], amount) for channel, amount in enumerate(shift)]
example:
  double_round: false
  input_unsigned: null
  output_unsigned: null
  written_as: {multiplier: i32, shift: i8}
