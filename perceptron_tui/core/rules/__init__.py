"""Update rules, which say how one point changes the weights. Start with perceptron.py."""
