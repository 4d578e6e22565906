"""The TOSA flatbuffer as JSON."""
