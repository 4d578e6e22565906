format: 1
# The limit on lists of tensors.
parameters:
  input_list: {summary: The list of inputs.}
  output_list: {summary: The list of outputs.}
limits:
  MAX_TENSOR_LIST_SIZE: [len(input_list), len(output_list)]
