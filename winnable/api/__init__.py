"""The public functions and their results, which join the layers below."""
