"""What one point does to the weights. Start with perceptron.py."""
