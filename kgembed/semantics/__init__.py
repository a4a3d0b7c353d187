"""What a model makes of text: its vector, the senses of its words, and the nodes that it describes."""
