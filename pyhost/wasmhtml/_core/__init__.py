"""Definitions that every layer shares: errors, limits and encoding labels."""
