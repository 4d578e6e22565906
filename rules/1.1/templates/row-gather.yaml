format: 1
# Picks runs of rows.
parameters:
  indices: {summary: The index of each run's first row.}
  rows: {summary: The length of a run.}
  K: {summary: The number of rows to pick from.}
  W: {summary: The number of indices.}
  OW: {summary: The number of the output's rows.}
traits: [moves-data]
checks:
  - id: row-count-positive
    summary: Each index picks at least one row.
    clause: ERROR_IF
    breach: invalid
    require: rows >= 1
    message: row_count is {rows}, but must be at least 1
    help: A row_count of 1 is an ordinary GATHER.
    passes: {row_count: 1x_ = 1, indices: 1x6x_}
    fails: {row_count: 1x_ = 0}
  - id: output-rows
    summary: The output has row_count rows for each index.
    clause: Arguments
    breach: invalid
    after: row-count-positive
    require: OW == W * rows and OW % rows == 0
    let:
      qualifier: "'' if known(W) else 'a multiple of '"
    message: >-
      the output has {OW} rows, but {W} indices with a row_count of {rows} give
      {qualifier}{static_product([W, rows])}
    help: Give the output that many rows.
    fails: [{row_count: 1x_ = 2}, {indices: 1x3x_}, {flags: --profile dialect, indices: "*x_", row_count: 1x_ = 4}]
  - id: too-many-rows
    summary: An index picks no more rows than there are.
    clause: REQUIRE
    breach: invalid
    require: rows <= K
    message: row_count is {rows}, but there are only {K} rows
    help: Pick fewer rows, or pad the values.
    fails: {row_count: 1x_ = 6}
  - id: index-in-range
    summary: All the rows that a constant index picks exist.
    clause: REQUIRE
    breach: invalid
    after: [row-count-positive, too-many-rows]
    when: indices.is_constant
    each: position, index in extremes(indices)
    require: 0 <= index <= K - rows
    message: the index at {position} is {index}, outside 0 to {K - rows} for {rows} of {K} rows
    help: "{'TOSA does not count from the end: add the number of rows.' if index < 0 else 'Start at an earlier row.'}"
    passes: {indices: "1x2x_ = [[0, 2]]"}
    fails: [{indices: "1x2x_ = [[0, 3]]"}, {indices: "1x2x_ = [[-1, 2]]"}]
example: {values: 1x5x64x_, indices: 1x2x_, row_count: 1x_ = 3, output: 1x6x64x_}
