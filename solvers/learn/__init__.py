"""What the games' networks share: vector instructions, Adam, and files of weights."""
