"""Named targets, as YAML."""
