format: 1
summary: Arm Ethos-U85, as Vela 5.2 compiles for it
spec: "1.0"
extends: base
# Vela calls its support for control flow experimental.
extensions: [int16, int4, doubleround, controlflow]

forbid:
  operators: [CUSTOM]

rules:
  - {op: TRANSPOSE_CONV2D, let: {is_conv2d: false}}
  - {op: CONV3D, let: {is_conv2d: KD == stride_d == 1 and pad_d0 == pad_d1 == 0}}

  - op: [CONV3D, TRANSPOSE_CONV2D]
    checks:
      - id: ethos-u85/constant-weights
        summary: TRANSPOSE_CONV2D has constant weights and bias, and so has a CONV3D that is more than a CONV2D.
        clause: Vela's constraints
        when: not is_conv2d
        each: operand in [weight, bias]
        require: operand.is_constant
        message: the {operand.name} is not a constant, but Vela must encode it when it compiles {op}
        help: Freeze the model's parameters before exporting it.
        passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
        fails: {in_t: i8, bias: 6x_ = 0}
