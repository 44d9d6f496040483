"""Decodes table replies. Uses node IDs, never node objects."""
