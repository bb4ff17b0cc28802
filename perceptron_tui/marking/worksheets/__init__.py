"""An exercise to work by hand for each name on a roster, with its key."""
