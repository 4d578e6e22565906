"""Works out the help for a finding that is to be shown. What it suggests has been tried on the graph."""
