format: 1
# More examples for ../reverse.yaml.
examples:
  ethos-u55/reverse-axis:
    passes:
      - {in_out_t: i8, input1: 2x1x2x2x_, axis: 3, output: 2x1x2x2x_}
      - {in_out_t: i8, input1: 1x1x1x1x1x_, axis: 4, output: 1x1x1x1x1x_}
    fails:
      - {in_out_t: i8, input1: 1x1x1x1x_, axis: 3, output: 1x1x1x1x_}
      - {in_out_t: i8, input1: 2x1x1x_, axis: 2, output: 2x1x1x_}
      - {in_out_t: i8, input1: 1x1x1x2x_, axis: 3, output: 1x1x1x2x_}
