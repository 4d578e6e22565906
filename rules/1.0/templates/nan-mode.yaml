format: 1
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
