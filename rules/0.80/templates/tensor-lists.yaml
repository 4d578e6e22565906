format: 1
limits:
  MAX_TENSOR_LIST_SIZE: null
