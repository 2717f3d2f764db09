"""The bank that authorises card payments."""

from pathlib import Path

from ..runtime import partner


def main() -> None:
    partner.serve(8443, lanes=2, seconds=0.12, answer={"approved": True}, tls=Path("/etc/tls"))
