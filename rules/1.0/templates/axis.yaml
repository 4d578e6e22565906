format: 1
# An attribute that picks one dimension of the first input.
attributes:
  axis: int
let:
  rank: inputs[0].rank
checks:
  - id: axis-in-range
    summary: The axis is one of the input's dimensions.
    clause: ERROR_IF
    breach: invalid
    require: 0 <= axis < rank
    message: axis is {axis}, but an input of rank {rank} has the axes 0 to {rank - 1}
    help: "{'TOSA does not count axes from the end: add the rank.' if axis < 0 else 'Choose an axis below the rank.'}"
    fails: [{axis: 2}, {axis: -1}]
