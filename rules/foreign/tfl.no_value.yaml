format: 1
op: tfl.no_value
summary: Stands for an optional input that is left out. It goes once nothing uses it.
outputs:
  none_val: {}
