"""Bytes to graph, and edits back to bytes."""
