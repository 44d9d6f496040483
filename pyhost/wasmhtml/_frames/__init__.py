"""Builds pandas and Arrow objects from column buffers."""
