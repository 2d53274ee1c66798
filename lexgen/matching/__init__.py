"""Internal: the engine on which the adapters run other libraries' rules as they are."""
