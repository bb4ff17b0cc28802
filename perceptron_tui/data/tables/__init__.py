"""From a table of cells to labelled points."""
