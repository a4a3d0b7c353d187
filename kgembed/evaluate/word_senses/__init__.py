"""Word sense disambiguation: the chosen senses against those that people chose."""
