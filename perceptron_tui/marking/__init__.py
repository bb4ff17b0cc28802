"""Marking: checks students' code and printouts, and writes gradebooks and worksheets."""
