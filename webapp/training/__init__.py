"""Corpora, recipes, the training loop and evaluation."""
