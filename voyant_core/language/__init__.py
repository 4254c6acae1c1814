"""How people write dates and numbers, in any script and in the main travel languages."""
