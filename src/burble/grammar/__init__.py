"""Label each gap between two words with what its sentence still owes, so that text is spliced only where it fits."""
