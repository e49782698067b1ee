"""What makes the mathematics safe and quick: checks, careful sums, batching, compiling and proofs.

No idea of the course is here, and nothing here imports one. The rule is handed in as a `Rule`.
"""
