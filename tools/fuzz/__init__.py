"""Fuzzers for the three readers and the rule loader. `python -m tools.fuzz --help` says how to run them."""
