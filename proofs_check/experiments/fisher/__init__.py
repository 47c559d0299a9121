"""`fisher`: the Fisher matrix of Takeuchi's network against the spectrum of its limiting kernel."""
