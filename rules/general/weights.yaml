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
