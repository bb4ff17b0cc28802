"""What the weights are, and how they score and predict.

A Model says how many scores a point has, and what they mean. A Space stores the weights.
"""
