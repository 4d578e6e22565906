format: 1
op: DEPTHWISE_CONV2D
more_types:
  - {in_t: [fp8e4m3, fp8e5m2], weight_t: in_t, out_t: f32, acc_t: f32, needs: DEDUCED}
