"""The parts of the command line: its arguments, the search for files, the workers and the terminal."""
