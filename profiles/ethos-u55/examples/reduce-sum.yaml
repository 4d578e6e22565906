format: 1
# More examples for ../reduce-sum.yaml.
examples:
  ethos-u55/sum-size:
    passes:
      - {in_out_t: i32, input: 1x65536x2x_, axis: 1, output: 1x1x2x_}
    fails:
      - {in_out_t: i32, input: 65537x2x1x_, axis: 1, output: 65537x1x1x_}
      - {in_out_t: i32, input: 1x65537x_, axis: 0, output: 1x65537x_}
