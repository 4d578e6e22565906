format: 1
# REDUCE_MAX and REDUCE_MIN on the Ethos-U55.
checks:
  - id: ethos-u55/reduce-type
    summary: The greatest and least elements are found among i8 or i16.
    clause: Vela's constraints
    require: in_out_t != 'i32'
    message: "{op} is on i32, but the NPU takes only i8 and i16"
    help: RESCALE to i16 first.
    passes: {in_out_t: i16}
    fails: {in_out_t: i32}
