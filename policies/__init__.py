"""The built-in policies. Each function is an entry point: it takes a rule set's name and returns that policy for it."""

from collections.abc import Callable
from importlib import import_module

from planner.core.policy import Policy
from planner.errors import AntagonistError


def _entry_point(name: str, module: str, function: str = "policy") -> Callable[[str], Policy]:
    def find(rules: str) -> Policy:
        path = f"policies.{rules}.{module}"
        try:
            policy: Policy = getattr(import_module(path), function)()
        except ModuleNotFoundError as error:
            if not path.startswith(str(error.name)):
                raise
            raise AntagonistError(f"The {rules} rules have no {name} policy. Name another.") from None
        return policy

    return find


random = _entry_point("random", "baselines", "random_policy")
weakest = _entry_point("weakest", "baselines", "weakest_policy")
typical = _entry_point("typical", "typical")
fast = _entry_point("fast", "fast.policy")
solver = _entry_point("solver", "solver.policy")
master = _entry_point("master", "master")
perfect = _entry_point("perfect", "perfect.policy")
