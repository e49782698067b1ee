"""Step 4: grades become sheets, pages and files to upload."""
