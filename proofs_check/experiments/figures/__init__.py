"""`figures`: Ghorbani's Figures 1 to 7, from points that are computed apart and kept on disk."""
