"""What the readers and writers share: reading in pieces, lines, splices, diffs and saving."""
