"""The numerical commands, as functions. Each has a folder, and starts in its `experiment.py`."""
