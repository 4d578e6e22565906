format: 1
op: LOGICAL_LEFT_SHIFT
types:
  - {in_out_t: [i32, i16, i8]}
checks:
  - amends: shift-amount
    summary: A constant shift amount is between 0 and 31, whatever the type's width.
    require: 0 <= amount <= 31
    message: the shift amount at {index} is {amount}, outside 0 to 31
    help: Clamp the amount.
    passes: {in_out_t: i8, input2: "1x3x_ = [[0, 1, 31]]"}
    fails: [{input2: "1x3x_ = [[0, 1, 32]]"}, {input2: "1x3x_ = [[0, 1, -1]]"}]
