"""The options of a run, the way from options and data to a run, and saved runs."""
