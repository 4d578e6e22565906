"""YAML, through its schema, to predicates; profiles to a target."""
