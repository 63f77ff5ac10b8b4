"""The backup file: a tar, gzipped, then encrypted as a stream under a passphrase.

Layout: MAGIC, a 16-byte scrypt salt, then C2SP chunked encryption (Cobblestone-256), which
detects any change, reordering or truncation.
"""

import io
import os
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from django.core.management import CommandError

MAGIC = b"citebound backup 1\n"


def key_from(passphrase: str, salt: bytes) -> bytes:
    return Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(os.fsencode(passphrase))


class Encrypting(io.RawIOBase):
    def __init__(self, file: IO[bytes], passphrase: str) -> None:
        salt = os.urandom(16)
        file.write(MAGIC + salt)
        self.file, self.cipher = file, Cobblestone256Encryptor(key_from(passphrase, salt), MAGIC)

    def write(self, data: Any) -> int:
        self.file.write(self.cipher.update(data))
        return len(data)

    def finish(self) -> None:
        self.file.write(self.cipher.finalize())


@contextmanager
def writing(file: IO[bytes], passphrase: str) -> Iterator[tarfile.TarFile]:
    stream = Encrypting(file, passphrase)
    with tarfile.open(fileobj=stream, mode="w|gz", dereference=True) as tar:
        yield tar
    stream.finish()


def decrypt(file: IO[bytes], passphrase: str, plain: IO[bytes]) -> None:
    if file.read(len(MAGIC)) != MAGIC:
        raise CommandError("That file is not a Citebound backup.")
    cipher = Cobblestone256Decryptor(key_from(passphrase, file.read(16)), MAGIC)
    try:
        while chunk := file.read(2**20):
            plain.write(cipher.update(chunk))
        plain.write(cipher.finalize())
    except InvalidTag:
        raise CommandError("The passphrase is wrong, or the backup is damaged.") from None


def extract(archive: Path, passphrase: str, folder: Path) -> None:
    """Nothing is unpacked until the last byte has proved to be genuine."""
    with archive.open("rb") as file, tempfile.TemporaryFile(dir=folder) as plain:
        decrypt(file, passphrase, plain)
        plain.seek(0)
        with tarfile.open(fileobj=plain, mode="r|gz") as tar:
            # Plain files only. Debian 12's Python has no extraction filter to do this.
            for member in tar:
                target = (folder / member.name).resolve()
                if not (member.isfile() and target.is_relative_to(folder)):
                    raise CommandError(f"The backup holds {member.name!r}, which is not ours.")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.touch(mode=0o600)
                with target.open("wb") as copy:
                    shutil.copyfileobj(cast(IO[bytes], tar.extractfile(member)), copy)


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC
