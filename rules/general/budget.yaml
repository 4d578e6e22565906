format: 1
# Checks on a whole graph. Each applies only where its `budget` is set, and sees that as `limit`.
rules:
  - id: budget/memory
    summary: >
      The tensors that are live at once fit the budget `memory`. For an ExecuTorch program, the buffers that it plans do.
    clause: --budget, or the profile's `budgets`
    breach: unsupported
    budget: memory
    at: live_bytes
    let:
      needed: planned_bytes if is_program else peak_bytes
      claim: "'the program plans' if is_program else 'the graph needs an estimated'"
      on_cpu: "'; on the CPU, ' + op + ' needs the most, ' + in_bytes(share) if op else ''"
      cause: "on_cpu if is_program else '; live here: ' + largest(live)"
    require: needed <= limit
    message: "{claim} {in_bytes(needed)} of memory, and the budget is {in_bytes(limit)}{cause}"
    help: >
      Make those tensors smaller, with a smaller input, fewer channels or a narrower type. If a note reports waste, try
      its fix first. --summary shows more.
    passes: {op: ADD, in_out_t: i32, input1: 2x3x_, input2: 2x3x_, output: 2x3x_, flags: --budget memory=72}
    fails: [memory=72, memory=71]
  - id: budget/weights
    summary: The constants, as a .tosa stores them, fit the budget `weights`.
    clause: --budget, or the profile's `budgets`
    breach: unsupported
    budget: weights
    at: weight_bytes
    require: weight_bytes <= limit
    message: >
      the weights take {in_bytes(weight_bytes)}, and the budget is {in_bytes(limit)}; the largest: {largest(weights)}
    help: Quantise them to a narrower type, or make those layers smaller. --summary shows more.
    passes: {op: ADD, in_out_t: i32, input1: 2x3x_, input2: 2x3x_ = 1, output: 2x3x_, flags: --budget weights=24}
    fails: [weights=24, weights=23]
  - id: budget/macs
    summary: The multiply-accumulates of the convolutions and matrix products fit the budget `macs`.
    clause: --budget, or the profile's `budgets`
    breach: unsupported
    budget: macs
    at: macs
    require: macs <= limit
    message: >
      one run takes {with_commas(macs)} MACs, and the budget is {with_commas(limit)}; the most, {with_commas(share)},
      are in one {op}
    help: Use a smaller input, fewer channels or smaller kernels. --summary shows more.
    passes: {op: MATMUL, flags: --budget macs=24}
    fails: [macs=24, macs=23]
