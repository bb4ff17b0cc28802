"""What is plotted, in data units. Nothing here draws, so every back end can share it."""
