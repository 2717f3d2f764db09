def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
