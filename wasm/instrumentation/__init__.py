"""The build pass that adds the work budget and the page reset to the compiled module."""
