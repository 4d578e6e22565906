"""The fixes that follow values through many operators, and so cannot be stated in one rule."""
