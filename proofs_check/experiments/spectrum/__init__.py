"""`spectrum`: the eigenvalues of a dot-product kernel, one for each degree of spherical harmonics."""
