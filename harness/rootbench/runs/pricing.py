"""Which of the user's prices is meant for which arm."""

from collections.abc import Mapping, Sequence

from rootbench.errors import UsageError
from rootbench.models.prices import ListPrice
from rootbench.models.spec import Price
from rootbench.runs.arms import Arm


def apply_prices(arms: Sequence[Arm], prices: Mapping[str, Price]) -> list[Arm]:
    """The empty name stands for the models that are not named. Beside a model, it says nothing of an outside agent."""
    if unknown := prices.keys() - {name for arm in arms for name in _names(arm)} - {""}:
        raise UsageError(f"a price is given for {min(unknown)!r}, which is none of the models")
    payers = [arm for arm in arms if arm.model] or [arm for arm in arms if arm.is_outside]
    unnamed = [arm for arm in payers if prices.keys().isdisjoint(_names(arm))] if "" in prices else []
    agents = {arm.agent for arm in unnamed}
    # Among several models, a price that was meant for the one that has none must not replace another's.
    for arm in unnamed if len(agents) > 1 else ():
        if arm.model and arm.price != prices[""] and (arm.price or ListPrice(arm.model).known):
            raise UsageError(f"a price with no name would replace that of {arm.agent}; write it as MODEL=PRICE")

    def price_of(arm: Arm) -> Price | None:
        names = [*_names(arm), *[""] * (arm.agent in agents)]
        return next((prices[name] for name in names if name in prices), arm.price)

    return [arm.at_price(price_of(arm)) for arm in arms]


def _names(arm: Arm) -> list[str]:
    return [arm.agent, arm.model.name, arm.model.model] if arm.model else [arm.agent] * arm.is_outside
