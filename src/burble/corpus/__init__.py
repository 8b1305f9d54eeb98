"""What a model has learned, and what is derived from that on demand."""
