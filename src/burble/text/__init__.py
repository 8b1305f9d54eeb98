"""Bytes to text or rows; documents to passages; passages to tokens, and back."""
