"""The node classes and their operations."""
