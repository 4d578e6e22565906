"""What a user chose: options, the configuration file and the baseline, resolved for each file."""
