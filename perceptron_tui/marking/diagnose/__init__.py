"""Finds where someone's own perceptron goes wrong, from the weights that it printed."""
