"""All that is about travel: tools, services, data, assists and the two prompt sets."""
