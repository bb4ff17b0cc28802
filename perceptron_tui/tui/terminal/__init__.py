"""The terminal itself. Only `posix` and `windows` know how their systems differ."""
