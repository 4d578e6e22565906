format: 1
# An output with its input's rank.
parameters:
  input1: {summary: The input.}
  output: {summary: The result.}
let:
  rank: first_known([input1.rank, output.rank])
  ranked_side: "'input' if known(input1.rank) else 'output'"
  input_shape: with_rank(input1.shape, rank)
checks:
  - id: output-rank
    summary: The output has the input's rank.
    clause: ERROR_IF
    breach: invalid
    require: output.rank == input1.rank
    message: the output has rank {output.rank}, but must have the input's, {input1.rank}
    help: Only RESHAPE changes the rank.
    fails: [{output: 6x_}, {output: 1x2x3x_}]
