format: 1
op: CUSTOM
matches: {domain_name: com.example, operator_name: softmax}
inputs:
  logits: {type: T, shape: [N, C]}
outputs:
  probabilities: {type: T, shape: [N, C]}
types:
  - {T: [i8, i16]}
checks:
  - id: my-npu/softmax-classes
    require: C <= 1024
    message: the softmax has {C} classes, but at most 1024 fit
