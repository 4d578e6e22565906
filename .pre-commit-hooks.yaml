- id: tosa-verify
  name: tosa-verify
  description: Check TOSA graphs (.tosa and .mlir) against a target.
  entry: tosa-verify --force-exclude --quiet
  language: python
  # A file that is named must be a graph, so JSON is left for a repository to add with its own `files`.
  files: \.(tosa|mlir)$
  # The command spreads its files over the cores itself.
  require_serial: true
