"""Works out what the graph implies about its values: constants, shapes and value ranges."""
