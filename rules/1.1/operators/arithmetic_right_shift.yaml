format: 1
op: ARITHMETIC_RIGHT_SHIFT
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
checks:
  - id: round-needs-integer-profile
    summary: Rounding belongs to PRO-INT, also where EXT-INT64 gives PRO-FP the operator.
    clause: ERROR_IF
    breach: unsupported
    unless: PRO-INT
    when: in_out_t == 'i64'
    require: not round
    message: round is true, which needs PRO-INT
    help: Add half of the last place before shifting.
    passes: {flags: --profile pro-fp --extension int64, in_out_t: i64}
    fails: {flags: --profile pro-fp --extension int64, in_out_t: i64, round: true}
