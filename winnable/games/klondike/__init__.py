"""Klondike: its adapter, formats, drawing, players and hints."""
