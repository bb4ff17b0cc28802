"""Faster training loops. Each must give exactly the same results as the plain loop it replaces."""
