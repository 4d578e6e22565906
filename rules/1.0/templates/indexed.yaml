format: 1
# GATHER and SCATTER.
parameters:
  indices: {summary: The tensor of indices.}
  K: {summary: The number of rows.}
traits: [moves-data]
types:
  - {in_out_t: [f32, f16], index_t: i32, needs: PRO-FP}
  - {in_out_t: [i8, i16, i32], index_t: i32, needs: PRO-INT}
  - {in_out_t: bf16, index_t: i32, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, index_t: i32, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, index_t: i32, needs: EXT-FP8E5M2}
checks:
  - id: index-in-range
    summary: A constant index is one of the rows.
    clause: REQUIRE
    breach: invalid
    when: indices.is_constant
    each: position, index in extremes(indices)
    require: 0 <= index < K
    message: the index at {position} is {index}, outside the rows 0 to {K - 1}
    help: "{'TOSA does not count from the end: add the number of rows.' if index < 0 else 'Keep indices below K.'}"
    passes: {indices: "1x2x_ = [[0, 4]]"}
    fails: [{indices: "1x2x_ = [[0, 5]]"}, {indices: "1x2x_ = [[-1, 4]]"}]
fixes:
  wide-indices:
    for: type/unsupported
    summary: Indices of i8 or i16 are cast to i32. They are read as signed, which those of an unsigned framework type are not.
    tolerance: 0
    when: indices.element in ['i8', 'i16'] and not indices.is_quantized
    build:
      outputs: {like: this, indices: {op: CAST, input: indices, output_type: i32}}
    example: {in_out_t: f32, index_t: i8, indices: "1x2x_ = [[3, 1]]"}
