"""Converts a file, archive or response into pages."""
