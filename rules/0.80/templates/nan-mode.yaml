format: 1
attributes:
  nan_mode: null
