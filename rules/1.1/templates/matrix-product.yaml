format: 1
# A product of matrices whose batch dimensions are broadcast.
parameters:
  A: {summary: The left matrices.}
  B: {summary: The right matrices.}
  output: {summary: The result.}
# Newer than the XML, which has exactly one batch dimension: the conformance generator broadcasts any number of them.
let:
  depth: B.shape[-2]
  width: B.shape[-1]
  A_batch: with_rank(A.shape, output.rank)[:-2]
  B_batch: with_rank(B.shape, output.rank)[:-2]
  batches: zip([1 for size in B_batch[len(A_batch):]] + A_batch, [1 for size in A_batch[len(B_batch):]] + B_batch)
  result: "[broadcast(sizes) for sizes in batches] + [A.shape[-2], width]"
checks:
  - id: depths-match
    summary: The dimension that is summed over has one size in A and in B.
    clause: Arguments
    breach: invalid
    require: A.shape[-1] == depth
    message: A {A.shape} has {A.shape[-1]} elements to sum over, but B {B.shape} has {depth}
    help: Check whether B needs transposing; MATMUL sums over its rows and MATMUL_T over its columns.
    fails: [{A: 1x2x5x_}, {A: 1x2x2x_}]
  - id: batches-broadcast
    summary: Counted from the matrices outwards, the batch sizes of A and B are equal or 1.
    clause: Arguments
    breach: invalid
    require: all(can_broadcast(sizes) for sizes in batches)
    message: A has the batch sizes {A.shape[:-2]} and B has {B.shape[:-2]}, but they must be equal or 1
    help: Only a size of 1 is broadcast. Tile or slice an input to make them agree.
  - id: output-shape
    summary: The output has the batch sizes that A and B broadcast to, A's height and B's width.
    clause: Arguments
    breach: invalid
    after: batches-broadcast
    require: output.shape == result
    message: the output has the shape {output.shape}, but the product of {A.shape} and {B.shape} has {result}
    help: Give the output that shape.
    fails: {output: 1x2x5x_}
