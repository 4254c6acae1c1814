"""The tools that ship with Voyant, one to a file."""
