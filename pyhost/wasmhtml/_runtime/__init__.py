"""Calls the module's exports and validates their replies."""
