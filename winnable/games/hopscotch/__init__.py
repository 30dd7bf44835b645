"""Hopscotch: its adapter, formats, drawing, players and hints."""
