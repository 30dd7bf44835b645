"""Solvers for the patience games that are data: one for each family, whatever its rules."""
