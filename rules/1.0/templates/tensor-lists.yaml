format: 1
limits:
  MAX_TENSOR_LIST_SIZE: [len(input_list), len(output_list)]
