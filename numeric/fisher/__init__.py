"""The Fisher information of a ReLU network with one hidden layer, of which the output layer is trained.

The network is that of Takeuchi et al., "Neural tangent kernels and Fisher information matrices for simple
ReLU networks": y = relu(x W) vᵀ + ε, with x and ε standard normal and W a d × m matrix.
"""
