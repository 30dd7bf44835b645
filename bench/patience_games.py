"""How the patience benchmarks name a game with changed rules: `freecell:cells=2:build=suit`."""

from winnable.rules import patience


def parse_game(text):
    name, *changes = text.split(":")
    return patience.with_rules(patience.named_rules(name), changes)
