"""Eigenvalues of dot-product kernels on the sphere, as balls that hold the true values."""
