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
    breach: invalid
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
    help: Use a 32-bit multiplier, or set double_round to false, which rounds some results the other way.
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
fixes: {round-once: null, round-once-exactly: null, scale-before-reshape: null}
# Later versions have an unsigned side only opposite a signed one of at most 16 bits. Any other unsigned side gets a
# RESCALE of its own, by 1, which moves it by half its range. Where 16 bits have the zero point 0, i32 makes up for that.
upgrade:
  let:
    in_bits: bits(in_t)
    out_bits: bits(out_t)
    in_half: 1 << in_bits - 1
    out_half: 1 << out_bits - 1
    in_zero: input_zp % (2 * in_half)
    out_zero: output_zp % (2 * out_half)
    signed_in_t: "'i8' if in_bits == 8 else 'i16'"
    signed_out_t: "'i8' if out_bits == 8 else 'i16'"
    splits_input: reads_unsigned and in_bits <= 16 and (writes_unsigned or out_bits > 16)
    widens_input: splits_input and in_bits == 16 and in_zero == 0
    splits_output: writes_unsigned and out_bits <= 16 and (in_bits > 16 or widens_input)
    widens_output: splits_output and out_bits == 16 and out_zero == 0
  build:
    signed_input:
      {op: RESCALE, input: input, input_unsigned: true, input_zp: in_half, output_unsigned: false, output_zp: 0,
       multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
       output_type: signed_in_t}
    cast_input: {op: CAST, input: signed_input, output_type: i32}
    wide_input: {op: ADD, input1: cast_input, input2: in_half}
    factors: {op: CONST, values: multiplier, output_type: "'i32' if scale32 else 'i16'"}
    scaled:
      like: this
      input: wide_input if widens_input else signed_input if splits_input else input
      multiplier: factors
      input_zp: 0 if widens_input else in_zero - in_half if splits_input else input_zp
      output_zp: 0 if widens_output else out_zero - out_half if splits_output else output_zp
      input_unsigned: reads_unsigned and not splits_input
      output_unsigned: writes_unsigned and not splits_output
      rounding_mode: "'DOUBLE_ROUND' if double_round else 'SINGLE_ROUND'"
      output_type: "'i32' if widens_output else signed_out_t if splits_output else out_t"
    raised: {op: MAXIMUM, input1: scaled, input2: 0}
    saturated: {op: MINIMUM, input1: raised, input2: 2 * out_half - 1}
    lowered: {op: SUB, input1: saturated, input2: out_half}
    narrowed: {op: CAST, input: lowered, output_type: i16}
    unsigned_output:
      {op: RESCALE, input: narrowed if widens_output else scaled, input_unsigned: false, input_zp: 0,
       output_unsigned: true, output_zp: out_half, multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false,
       rounding_mode: SINGLE_ROUND, output_type: out_t}
    output: unsigned_output if splits_output else scaled
  example:
    - {in_t: ui8, out_t: ui8, input_zp: 200, output_zp: 3, multiplier: [1518500250], shift: [31]}
    - {in_t: ui16, out_t: ui16, multiplier: [1518500250], shift: [30]}
    - {in_t: ui16, out_t: ui8, input_zp: 32768, output_zp: 255, multiplier: [1518500250], shift: [38], double_round: true}
    - {in_t: i32, out_t: i8, output_unsigned: true, output_zp: -3, multiplier: [1518500250], shift: [30]}
    - {in_t: i48, out_t: ui16, scale32: false, shift: [5]}
    - {in_t: i48, out_t: ui16, scale32: false, shift: [5], output_zp: 32768}
example:
  double_round: false
  input_unsigned: null
  output_unsigned: null
  written_as: {multiplier: i32, shift: i8}
