"""Text to text: sentences, protected spans, casing, markup and the glossary."""
