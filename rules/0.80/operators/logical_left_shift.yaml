format: 1
op: LOGICAL_LEFT_SHIFT
types:
  - {in_out_t: [i32, i16, i8]}
checks:
  - amends: shift-amount
    summary: A constant shift amount is between 0 and 31, whatever the type's width.
    require: 0 <= amount <= 31
    message: the shift amount at {index} is {amount}, outside 0 to 31
    help: Clamp the amount, which then shifts by less.
    passes: {in_out_t: i8, input2: "1x3x_ = [[0, 1, 31]]"}
    fails: [{input2: "1x3x_ = [[0, 1, 32]]"}, {input2: "1x3x_ = [[0, 1, -1]]"}]
# Later versions leave a shift by the type's width or more undefined, so one that may be that long is made in i32.
upgrade:
  when: in_out_t in ['i8', 'i16'] and not first_known([extremes(input2)[1][1] < bits(in_out_t), false])
  build:
    wide: {op: CAST, input: input1, output_type: i32}
    amounts: {op: CAST, input: input2, output_type: i32}
    shifted: {like: this, input1: wide, input2: amounts, output_type: i32}
    output: {op: CAST, input: shifted, output_type: in_out_t}
  example: {in_out_t: i16, input2: "1x3x_ = [[15, 16, 31]]"}
