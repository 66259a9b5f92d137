"""Model folders: manifest, weights and the import of outside checkpoints."""
