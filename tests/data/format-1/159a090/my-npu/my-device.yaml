format: 1
extends: base
device: my-npu
optional_extensions: [int16]
custom_operators: [gelu, {domain_name: com.example}]
versions:
  "0.80": {unavailable: is too old for my-npu}
