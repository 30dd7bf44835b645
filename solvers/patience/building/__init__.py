"""The search of games that build on the tableau."""
