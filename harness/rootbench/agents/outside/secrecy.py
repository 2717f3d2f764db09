"""Keep the environment's credentials, and an episode's secret, out of what is stored."""

import json
import os
import re

MASK = "[secret]"

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH", re.IGNORECASE)


def credentials() -> dict[str, str]:
    """By variable. A short password may be an ordinary word, and masking that would spoil an answer."""
    values = {name: value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    return {
        name: value
        for name, value in values.items()
        if len(value) >= (8 if name.upper().endswith("API_KEY") else 16) and not os.path.exists(value)
    }


def has_token(text: str) -> bool:
    return bool(_shaped(text))


def _shaped(text: str) -> list[tuple[int, int]]:
    from rootbench.evidence.capture.redaction.shapes import shaped_credentials

    return sorted(shaped_credentials(text, text.lower(), ()))


class Scrubber:
    def __init__(self, *secrets: str) -> None:
        values = [*secrets, *credentials().values()]
        self._forms = sorted({*values, *(json.dumps(value)[1:-1] for value in values)}, key=len, reverse=True)

    def known(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
        return text

    def output(self, text: str) -> str:
        """What is never scored can also lose whatever looks like a credential, such as one read from a file."""
        text, parts, done = self.known(text), [], 0
        for start, end in _shaped(text):
            if start >= done:
                parts += [text[done:start], MASK]
            done = max(done, end)
        return "".join([*parts, text[done:]])
