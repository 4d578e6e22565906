format: 1
# The element types that may have a zero point.
parameters:
  zero_points: {summary: "Each zero point, with its element type.", fields: [name, element, value]}
checks:
  - id: zero-point
    summary: Only i8 has a zero point other than 0.
    clause: ERROR_IF
    breach: invalid
    each: name, element, zero_point in zero_points
    require: element == 'i8' or zero_point == 0
    message: "{name} is {zero_point}, but must be 0 for {element}; only i8 has other zero points"
    help: Set it to 0, and apply the offset with a separate operator.
