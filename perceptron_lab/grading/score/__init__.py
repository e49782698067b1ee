"""Step 3: outcomes and the instructor's marks become grades."""
