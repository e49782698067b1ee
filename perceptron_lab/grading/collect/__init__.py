"""Step 1: a download becomes students, each with notebooks and written answers."""
