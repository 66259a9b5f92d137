"""Sentences to hypotheses: the scheduler, search and runtimes."""
