format: 1
# Zero points are 64-bit fields of `quantization_info`. Their element type here is the tensor's `storage`, which is ui8
# for a quantised type that stores unsigned bytes.
checks:
  - amends: zero-point
    require: element in ['i8', 'ui8'] or zero_point == 0
  - id: zero-point-range
    summary: A zero point is a value of its tensor's type.
    clause: Arguments
    breach: invalid
    after: zero-point
    each: name, element, zero_point in zero_points
    require: fits(zero_point, element)
    message: "{name} is {zero_point}, but {element} holds {limits(element)[0]} to {limits(element)[1]}"
    help: Check whether the data is unsigned; an unsigned zero point is 128 above the signed one.
