"""Figures to publish, through matplotlib. Only choice.py may be imported before one is wanted."""
