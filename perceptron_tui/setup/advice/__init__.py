"""When a file is refused, other readings of it are tried, and those that work are offered."""
