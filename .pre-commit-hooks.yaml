- id: tosa-verify
  name: tosa-verify
  description: Check TOSA graphs (.tosa, .mlir, .mlirbc, .pte, .vgf and .tflite) against a target.
  entry: tosa-verify --force-exclude --quiet
  language: python
  # JSON that is named must be a graph, so it is left for a repository to add with its own `files`.
  # A .tflite is skipped unless `additional_dependencies` lists tosa-converter-for-tflite.
  files: \.(tosa|mlir|mlirbc|pte|vgf|tflite)$
  # The command spreads its files over the cores itself.
  require_serial: true
