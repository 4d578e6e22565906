"""What each TOSA version allows, as YAML."""
