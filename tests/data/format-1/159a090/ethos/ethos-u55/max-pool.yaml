format: 1
# MAX_POOL2D on the Ethos-U55.
fixes:
  pad-first:
    for: ethos-u55/pool-stride
    summary: A padded MAX_POOL2D with a stride above 3 becomes a PAD with the least value, and an unpadded one.
    safety: safe
    when: input.storage == in_out_t and is_integer(in_out_t)
    build:
      padded: {op: PAD, input1: input, padding: "[0, 0] + pad + [0, 0]", pad_const: "limits(in_out_t)[0]"}
      output: {like: this, input: padded, pad: [0, 0, 0, 0]}
    example: {in_out_t: i8, kernel: [4, 3], stride: [4, 4], pad: [2, 2, 1, 2], output: 1x3x3x3x_}
