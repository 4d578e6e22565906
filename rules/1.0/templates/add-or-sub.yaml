format: 1
extends: binary
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT or PRO-FP}
checks:
  - id: overflow
    summary: An integer result that constants decide fits its type.
    clause: REQUIRE
    after: broadcast
    when: is_integer(in_out_t) and input1.is_constant and input2.is_constant
    each: a, b in pairs(input1, input2)
    require: fits(a + b if op == 'ADD' else a - b, in_out_t)
    message: "{op} of the constants {a} and {b} overflows {in_out_t}"
    help: Scale the constants down; TOSA neither wraps nor saturates here.
