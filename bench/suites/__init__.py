"""Each module here is a suite: its `run()` prints its figures."""
