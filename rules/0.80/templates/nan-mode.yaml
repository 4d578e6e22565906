format: 1
# LLVM 20 already writes this attribute of TOSA 1.0. The operators describe it, so that a run and the upgrade honour it.
parameters:
  nan_mode: {summary: "What the operator makes of a NaN, where the file says."}
checks:
  - id: nan-mode
    summary: A NaN propagates. Only later versions can ignore one.
    clause: Main Inference precision requirements
    breach: invalid
    lifted_by_upgrade: true
    require: nan_mode == 'PROPAGATE'
    message: "{op}'s nan_mode = IGNORE needs TOSA 1.0"
    help: A compiler for TOSA 0.80 would propagate the NaN. Upgrade the file, by fixing it with --spec 1.0.
    passes: {nan_mode: PROPAGATE}
    fails: {nan_mode: IGNORE}
