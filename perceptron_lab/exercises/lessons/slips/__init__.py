"""What is known of wrong answers to each lesson's exercises: slips, and observers for the rest.

A message says what an answer's results show, and never what its code contains.
"""
