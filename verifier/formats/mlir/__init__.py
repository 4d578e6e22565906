"""MLIR, as text and as bytecode."""
