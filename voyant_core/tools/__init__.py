"""The tool registry, and running a tool for its receipt."""
