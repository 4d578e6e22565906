"""The TOSA flatbuffer schema, in binary and as JSON."""
