"""A file and its passages: each format yields text to translate and takes back the result."""
