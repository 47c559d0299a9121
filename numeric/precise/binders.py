from typing import Any

from numeric.precise.outcomes import Unknown


def value(ev: Any, tree: Any, env: Any) -> Any:
    raise Unknown("no method yet")
