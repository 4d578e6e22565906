"""Runs the rules over a graph."""
