"""Take credentials out of evidence, and leave the rest as it was."""

from rootbench.evidence.capture.redaction.redactor import Redactor, Verbatim

__all__ = ["Redactor", "Verbatim"]
