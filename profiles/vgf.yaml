format: 1
summary: What Arm's ML SDK model converter 0.11 turns into a VGF file
device: vgf
spec: "1.0"
extends: main
# The converter lowers neither control flow nor variables.
extensions: [int16, int4, bf16, fp8e4m3, fp8e5m2, fft, dynamic, doubleround, inexactround]
optional_extensions: [quantized-types, dynamic-sizes, reshape-placeholder, dialect]
# The converter refuses a CUSTOM operator of a domain that it has not been told of.
severity: {target/unlisted-custom: error}
