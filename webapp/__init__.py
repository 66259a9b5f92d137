"""Enface, a self-hosted translator."""
