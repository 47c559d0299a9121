"""Running the lanes in processes that can be killed, and reaching a verdict from their answers."""
