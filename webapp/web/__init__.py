"""The HTTP layer: the page, the API and what a server behind a proxy needs."""
