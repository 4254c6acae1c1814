"""The assists that the `compact` prompts switch on. docs/prompts.md lists them."""
