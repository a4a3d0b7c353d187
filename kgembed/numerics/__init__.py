"""Arrays, edge lists, SVD, the Katz index and nearest rows. Nothing here knows of words or of the database."""
