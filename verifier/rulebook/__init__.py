"""Loads the YAML rules and compiles them to predicates, and resolves profiles and options to a target."""
