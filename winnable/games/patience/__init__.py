"""The patience games that are data: one adapter for all their rules."""
