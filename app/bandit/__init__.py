"""The bandit as a game: the match, its pages, and playing it line by line."""
