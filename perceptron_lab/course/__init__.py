"""The course as a whole: its lessons, and the copies of them that people work in."""
