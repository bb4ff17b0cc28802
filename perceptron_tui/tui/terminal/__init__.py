"""The terminal itself: its driver, its signals and its limits."""
