"""Checkers: its adapter, formats, drawing, review, matches and own commands."""
