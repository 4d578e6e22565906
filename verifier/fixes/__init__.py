"""Plans edits on the graph. It knows no format."""
