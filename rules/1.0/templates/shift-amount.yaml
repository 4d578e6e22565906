format: 1
# The range of a shift.
parameters:
  input2: {summary: The amounts to shift by.}
  in_out_t: {summary: The element type that is shifted.}
checks:
  - id: shift-amount
    summary: A constant shift amount is between 0 and the type's width less one.
    clause: REQUIRE
    breach: invalid
    when: input2.is_constant
    each: index, amount in extremes(input2)
    require: 0 <= amount < bits(in_out_t)
    message: the shift amount at {index} is {amount}, outside 0 to {bits(in_out_t) - 1} for {in_out_t}
    help: Shift in a wider type, or clamp the amount, which then shifts by less.
    passes: {input2: "1x3x_ = [[0, 1, 31]]"}
    fails: [{input2: "1x3x_ = [[0, 1, 32]]"}, {input2: "1x3x_ = [[0, 1, -1]]"}]
