format: 1
# These rules are about ExecuTorch programs and VGF files, which are binary, so their examples are in tests/formats.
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
    summary: >
      A program is compiled for the device that the profile names. One that delegates to TOSABackend is for no device,
      since ExecuTorch has no runtime for that backend.
    clause: the profile's `device`
    breach: unsupported
    message: >-
      {'the program delegates to TOSABackend, which no runtime can load' if compiled_for == 'tosa' else
      'this partition was compiled for ' + compiled_for}, and the target is {devices}
    help: >-
      {'To deploy it, lower the model with the partitioner of the device, such as EthosUPartitioner or VgfPartitioner.'
      if compiled_for == 'tosa' else
      'Export the model again for the target, or check it with the profile of the device that it is for.'}
  - id: program/not-delegated
    breach: unsupported
    summary: A program that is checked against a device has a partition for one of Arm's backends.
    clause: the profile's `device`
    message: the program delegates {delegates}, so none of it runs on {devices}
    help: >
      Lower the model with the partitioner of the device, such as EthosUPartitioner or VgfPartitioner. For an Ethos-U,
      quantise it first. If the program is for other hardware, exclude it.
  - id: program/unchecked-partition
    severity: warning
    summary: >
      Every partition holds TOSA or Vela's output. A compute shader in a VGF, the partition of a backend that is not
      Arm's, and NPU commands or weights that are in a .ptd file cannot be looked into, and count as undecided.
    clause: the program's delegates
    breach: unsupported
    message: "{contents} is not checked"
    help: Only TOSA can be checked. To check that part of the model, export it as TOSA too, as with TOSAPartitioner.
