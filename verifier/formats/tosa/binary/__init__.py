"""The TOSA flatbuffer as a .tosa file."""
