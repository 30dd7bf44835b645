"""Checkers files: FEN positions and PDN games."""
