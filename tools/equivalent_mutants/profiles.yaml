# The mutants of the profiles' conditions that no example catches, by file and by reason.
