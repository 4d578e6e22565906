"""Compares our verdicts on mutated graphs with those of tosa-opt and the reference model. See docs/peers.md."""
