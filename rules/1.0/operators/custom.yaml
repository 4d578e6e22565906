format: 1
op: CUSTOM
summary: An operator that an implementation defines. A rule file of your own can declare its signature.
extends: tensor-lists
inputs:
  input_list: {list: true}
attributes:
  operator_name: string
  domain_name: string
  implementation_attrs: {kind: bytes, default: ""}
outputs:
  output_list: {list: true}
needs: PRO-INT or PRO-FP
example:
  input_list: [2x3xf32]
  operator_name: gelu
  domain_name: com.example
  implementation_attrs: ""
  output_list: [2x3xf32]
  profile: {custom_operators: [gelu]}
