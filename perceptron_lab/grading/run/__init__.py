"""Step 2: a notebook becomes outcomes.

`server`, `child` and `cells` run beside the student's code, and never hold an answer or the seed.
"""
