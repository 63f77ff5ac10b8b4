"""A throwaway certificate. The product never makes one."""

from datetime import timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from django.utils import timezone

KEY = rsa.generate_private_key(65537, 2048)
USES = dict.fromkeys(["digital_signature", "content_commitment", "key_cert_sign"], True)
OTHERS = "key_encipherment data_encipherment key_agreement crl_sign encipher_only decipher_only"


def install_seal(settings, folder, days=365):
    name, now = x509.Name.from_rfc4514_string("CN=Invented Firm Ltd"), timezone.now()
    certificate = (
        x509.CertificateBuilder(name, name, KEY.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=400))
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.KeyUsage(**USES, **dict.fromkeys(OTHERS.split(), False)), True)
        .sign(KEY, hashes.SHA256())
    )
    locked = serialization.BestAvailableEncryption(b"secret")
    path = folder / "seal.p12"
    path.write_bytes(pkcs12.serialize_key_and_certificates(b"seal", KEY, certificate, [], locked))
    settings.CITEBOUND_SEAL_FILE, settings.CITEBOUND_SEAL_PASSWORD = str(path), "secret"
