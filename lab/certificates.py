"""The acquirer's certificate, and the authorities that sign it.

Keys follow from names, so that a step gives the same object each time it is worked out. They guard nothing.
"""

import hashlib
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from lab.merging import Object, merge

HOST = "acquirer.partners"
ISSUER = "Partners CA G1"
DAYS_LEFT = 60
LIFETIME = timedelta(days=90)


def certified(item: Object, now: datetime, issuer: str = ISSUER, days_left: int = DAYS_LEFT) -> Object:
    """A Secret gets the acquirer's certificate and key; a ConfigMap, the issuer's own certificate."""
    ends = now.replace(microsecond=0) + timedelta(days=days_left)
    notes = {"certificates.shop.internal/issuer": issuer, "certificates.shop.internal/not-after": f"{ends:%FT%TZ}"}
    item = merge(item, {"metadata": {"annotations": notes}})
    if item["kind"] == "ConfigMap":
        return merge(item, {"data": {"ca.crt": _sign(issuer, issuer, ends)}})
    key = _key(HOST).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
    return merge(item, {"stringData": {"tls.crt": _sign(HOST, issuer, ends), "tls.key": key}})


def _key(owner: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(hashlib.sha256(owner.encode()).digest())


def _sign(subject: str, issuer: str, ends: datetime) -> str:
    draft = (
        x509.CertificateBuilder()
        .issuer_name(x509.Name.from_rfc4514_string(f"CN={issuer}"))
        .subject_name(x509.Name.from_rfc4514_string(f"CN={subject}"))
        .public_key(_key(subject).public_key())
        .serial_number(int(ends.timestamp()))
        .not_valid_before(ends - LIFETIME)
        .not_valid_after(ends)
    )
    if subject == issuer:
        draft = draft.add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
    else:
        draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(subject)]), critical=False)
    return draft.sign(_key(issuer), None).public_bytes(Encoding.PEM).decode()
