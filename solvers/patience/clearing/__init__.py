"""The search of games that clear the table into a hole or in pairs."""
