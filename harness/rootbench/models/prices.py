"""List prices, from the data that genai-prices ships."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from rootbench.models.model import Bill, Usage
from rootbench.models.spec import ModelSpec

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

_US_ONLY_INFERENCE = 1.1
"""Anthropic's surcharge, which the price data leaves out."""


class ListPrice:
    def __init__(self, spec: ModelSpec) -> None:
        from genai_prices.data_snapshot import get_snapshot  # Reading a run needs no list of prices.

        # One open model has many prices, so a compatible server is known by its address or not at all.
        seller = (None, spec.url) if spec.provider == "compatible" else (spec.provider, None)
        self._listing: tuple[Provider, ModelInfo] | None = None
        with suppress(LookupError):
            self._listing = get_snapshot().find_provider_model(spec.model, None, *seller)

    @property
    def known(self) -> bool:
        return self.of(Bill(Usage(input=1, output=1))) is not None

    def of(self, bill: Bill | None, when: datetime | None = None) -> float | None:
        """What one call cost. Calls are priced singly, since a long one has dearer tokens."""
        if bill is None or bill.charged_usd is not None or self._listing is None:
            return bill.charged_usd if bill else None
        from genai_prices import Usage as Tokens

        provider, model = self._listing
        usage = bill.usage
        tokens = Tokens(
            input_tokens=usage.all_input,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write + usage.cache_write_1h,
            cache_write_1h_tokens=usage.cache_write_1h,
            output_tokens=usage.output,
        )
        context = {name: value for name in ("service_tier", "speed") if (value := getattr(bill, name))}
        price = model.calc_price(
            tokens, provider, genai_request_timestamp=when or datetime.now(UTC), price_context=context
        )
        surcharge = _US_ONLY_INFERENCE if bill.inference_geo == "us" else 1
        # A listing of zero is a free tier or a gap in the data. Neither says what the model costs.
        return float(price.total_price) * surcharge or None
