"""The embedded policy index: reading documents, cutting passages, ranking them."""
