"""A self-signed certificate, as browsers offer the camera only over HTTPS."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from slamvision.store.text_files import write_atomically

LIFETIME = timedelta(days=365)  # Apple's systems refuse long-lived ones
SLACK = timedelta(days=1)  # for a phone whose clock is off


def ensure_certificate(path: Path, addresses: list[str]) -> None:
    """One file with the key. It is kept while it fits, so that a phone warns only once."""
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address)) for address in addresses])
    now = datetime.now(UTC)
    if _still_fits(path, names, now):
        return
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "slamvision")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - SLACK)
        .not_valid_after(now + LIFETIME)
        .add_extension(names, critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_atomically(path, certificate.public_bytes(pem) + secret)


def _still_fits(path: Path, names: x509.SubjectAlternativeName, now: datetime) -> bool:
    try:
        old = x509.load_pem_x509_certificate(path.read_bytes())
        old_names = old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    return set(names) <= set(old_names) and old.not_valid_after_utc > now + SLACK
