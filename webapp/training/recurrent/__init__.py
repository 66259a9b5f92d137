"""Training the two classic recurrent translators."""
