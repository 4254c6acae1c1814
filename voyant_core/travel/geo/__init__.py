"""Countries, cities, airports and currencies from the embedded tables."""
