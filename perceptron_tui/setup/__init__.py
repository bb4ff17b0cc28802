"""Runs training and reconstructs any step of it, with no user interface."""
