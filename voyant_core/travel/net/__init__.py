"""The network: guarded requests to services, and the crawler."""
