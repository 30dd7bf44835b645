"""What card games share: reading deals and moves, unseen cards, and drawing a table."""
