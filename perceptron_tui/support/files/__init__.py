"""Reads and writes files and streams, with the same safety checks everywhere."""
