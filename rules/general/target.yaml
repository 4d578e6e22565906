format: 1
rules:
  - id: target/forbidden-operator
    summary: The operator is not one that the profile forbids.
    clause: the profile's `forbid`
    grouped_by: message
    message: "{target} does not support {op}"
    help: Write that part of the model with other operators, or leave it to another processor.
    passes: {op: ADD, in_out_t: i32, flags: --profile ethos-u55}
    fails: {op: GATHER, in_out_t: i8, flags: --profile ethos-u55}
  - id: target/forbidden-type
    summary: The element type is not one that the profile forbids.
    clause: the profile's `forbid`
    message: "{target} does not support {element}"
    help: Export the model with another type.
    passes: {op: IDENTITY, profile: {forbid: {types: [f16]}}}
    fails: {op: IDENTITY, in_out_t: f16, profile: {forbid: {types: [f16]}}}
