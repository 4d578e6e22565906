format: 1
op: ASSERT_EQUAL_SHAPE
summary: States that two shapes are equal, or can be broadcast together.
extends: shape-binary
attributes:
  allow_broadcast: bool
outputs: {output: null}
checks:
  - id: shapes-equal
    summary: The shapes are equal; under allow_broadcast, an entry of 1 matches any other.
    clause: ERROR_IF
    breach: invalid
    require: all(a == b or (allow_broadcast and 1 in [a, b]) for a, b in entries)
    let:
      or_one: "'or 1' if allow_broadcast else ''"
    message: the shapes are {input1.values} and {input2.values}, but their entries must be equal {or_one}
    help: The model was exported for other input sizes than these.
    passes: [{input2: [1, 7], allow_broadcast: true}, {input1: [1, 7], allow_broadcast: true}]
    fails: [{input2: [1, 7]}, {input2: [8, 7]}, {input2: [2, 7], allow_broadcast: true}]
example: {input2: [6, 7], allow_broadcast: false}
