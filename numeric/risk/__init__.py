"""The risks of random-feature (RF) and neural-tangent (NT) models on the sphere of radius √d.

The models are those of Ghorbani, Mei, Misiakiewicz and Montanari, "Linearized two-layers neural networks
in high dimension", whose equation numbers the modules cite.
"""
