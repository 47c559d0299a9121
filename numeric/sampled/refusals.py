"""The ways in which sampling declines. Each message is a reason that a user reads."""


class NoRule(Exception):
    """The formula cannot be evaluated on arrays here, or its standard error could not be trusted."""


class Suspect(NoRule):
    """The formula may have no value here, so other points must not be taken as support."""
