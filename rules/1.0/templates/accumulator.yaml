format: 1
# An operator that states the type in which it adds up.
parameters:
  input: {summary: The tensor whose elements are added up.}
  output: {summary: The result.}
  acc_type: {summary: The type of the sum.}
fixes:
  accumulator:
    for: [type/unsupported, type/needs-version]
    summary: An accumulator type that no row has becomes the usual one for the input's type, which may round otherwise.
    let:
      for_floats: "'f16' if bits(input.element) == 8 else 'f32'"
      for_integers: "'i48' if output.element == 'i48' else 'i32'"
      usual: for_floats if is_float(input.element) else for_integers
    when: acc_type != usual and not (acc_type == input.element == 'f16')
    message: changed the accumulator of {op} from {acc_type} to {usual}
    help: accumulates in {usual}
    build:
      output: {like: this, acc_type: usual}
    example: {acc_type: f16}
