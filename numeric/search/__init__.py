"""The search for a witness, which both numeric lanes share."""
