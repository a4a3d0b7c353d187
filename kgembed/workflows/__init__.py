"""The use cases, which join export, training, saving and write-back."""
