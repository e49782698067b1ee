"""The web edition: a static folder of pages to read, and of lessons to run in the browser."""
