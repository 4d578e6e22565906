# An imaginary accelerator. docs/writing-rules.md builds this profile and its three rule files step by step.
format: 1
summary: An integer accelerator with a small kernel memory
extends: base
spec: "1.0"
extensions: [int16]
limits:
  MAX_RANK: 4
forbid:
  operators: [CONV3D, SCATTER]
  types: [i48]
tensor_checks:
  - id: my-npu/tensor-size
    require: tensor.bytes <= 1 << 20
    message: "{tensor} takes {tensor.bytes} bytes, but the scratchpad holds 1 MiB"
budgets:
  memory: 2MiB
not_stored:
  - tensor.producer == 'RESHAPE'
rules: [pooling.yaml, softmax.yaml, activation.yaml]
