"""The JSON service, and the page that plays on it."""
