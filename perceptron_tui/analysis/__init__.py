"""Analyses a run: the solvers' findings, predictors, accuracy and JSON reports."""
