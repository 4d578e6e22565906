"""The expression language that rules are written in."""
