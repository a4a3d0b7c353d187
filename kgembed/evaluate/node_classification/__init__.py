"""Node classification: how well a linear classifier tells nodes' classes from their vectors."""
