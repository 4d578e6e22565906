format: 1
# These rules are about ExecuTorch programs, which are binary, so their examples are in tests/formats/executorch.
rules:
  - id: program/on-cpu
    severity: warning
    summary: >
      An ExecuTorch program delegates all its operators. Quantising and dequantising at the edges of a method or a
      partition does not count.
    clause: the program's instructions
    breach: unsupported
    message: "the program leaves {operators} on the CPU: {largest}{others}"
    help: >
      The Arm partitioner logs why it refused each operator, at the level INFO. Rewrite those layers, or ignore
      program/on-cpu if they are cheap enough.
  - id: program/compiled
    severity: note
    summary: >
      Gives the NPU and the memory of a partition that Vela has compiled. Such a partition holds no TOSA to check.
    clause: the program's delegates
    breach: unsupported
    message: Vela compiled this partition for {npu}, with {scratch} bytes of scratch and {weights}
  - id: program/other-device
    summary: A partition that is already compiled is for the device that the profile names.
    clause: the profile's `device`
    breach: unsupported
    message: this partition was compiled for {compiled_for}, and the target is {devices}
    help: Export the model again for the target, or check it with the profile of the device that it is for.
  - id: program/unchecked-partition
    severity: warning
    summary: >
      Every partition holds TOSA or Vela's output. A VGF, or the partition of a backend that is not Arm's, cannot be
      looked into and counts as undecided.
    clause: the program's delegates
    breach: unsupported
    message: "{contents} is not checked"
    help: Only TOSA can be checked. To check that part of the model, lower it with TOSAPartitioner too.
