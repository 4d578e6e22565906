format: 1
rules:
  - id: weights/missing
    summary: The numbers of every constant are in the file. Under `dialect` this is a warning.
    clause: CONST
    breach: unsupported
    grouped_by: message
    message: the constant's weights are missing, so the graph cannot be run, and the checks on them are undecided
    help: They are not in the file because they were elided or it was cut short. Export or copy it again in full.
    passes: |
      func.func @main() -> tensor<1xf32> {
        %c = "tosa.const"() <{values = dense_resource<weight> : tensor<1xf32>}> : () -> tensor<1xf32>
        return %c : tensor<1xf32>
      }
      {-# dialect_resources: {builtin: {weight: "0x040000000000803F"}} #-}
    fails: [dense_resource<weight>, dense_resource<__elided__>]
  - id: weights/duplicate
    severity: note
    summary: >-
      No constant of 4 KiB or more is stored twice in one graph. Only --summary, a budget and a write look for this.
    clause: CONST
    breach: unsupported
    message: this constant repeats the {bytes} bytes of an earlier {first}
    help: Let both uses read one constant.
    passes: {op: ADD, input1: 1024x_ = 1, input2: 1024x_ = 2, output: 1024x_, flags: --budget weights=1MB}
    fails: [dense<2, dense<1]
  - id: weights/transposed-duplicate
    severity: note
    summary: >-
      No matrix of 4 KiB or more is the transpose of an earlier constant in its graph. Only --summary, a budget and a
      write look for this.
    clause: CONST
    breach: unsupported
    message: this constant repeats the {bytes} bytes of an earlier {first}, transposed
    help: TRANSPOSE the earlier constant, if the file's size matters more than that operator's time.
