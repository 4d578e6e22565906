format: 1
# GATHER on the Ethos-U55, which lacks it.
fixes:
  slices:
    for: target/forbidden-operator
    summary: A GATHER by constant indices becomes a CONCAT of SLICEs, one for each run of rows, up to 1024 of them.
    safety: safe
    let:
      # The batches are taken as one.
      picks: runs([place // W * K + index for place, index in enumerate(indices.values)], N * K)
    # Constant values are better folded.
    when: known(values.shape) and not values.is_constant and len(picks) <= 1024
    otherwise: "{'its indices are not constant' if not indices.is_constant else ''}"
    build:
      rows: {op: RESHAPE, input1: values, shape: [1, N * K, C], if_needed: true}
      parts: {op: SLICE, each: "start, length in picks", input1: rows, start: [0, start, 0], size: [1, length, C]}
      joined: {op: CONCAT, input1: parts, axis: 1}
      output: {op: RESHAPE, input1: "joined if len(picks) > 1 else parts[0]", shape: [N, W, C], if_needed: true}
    example:
      - {in_out_t: i8, indices: "1x4x_ = [[4, 0, 1, 1]]", output: 1x4x3x_}
      - {in_out_t: i8, values: 2x5x3x_, indices: "2x2x_ = [[3, 4], [0, 2]]", output: 2x2x3x_}
