"""Pango, which WeasyPrint needs to typeset a PDF, is the one library that pip cannot install."""

import ctypes
import ctypes.util
import sys

NAMES = ("libpangoft2-1.0.so.0", "libpangoft2-1.0.dylib")


def missing_pango() -> str | None:
    """What to install, or None when it is there."""
    for name in NAMES:
        try:
            ctypes.CDLL(name)
        except OSError:
            continue
        return None
    if ctypes.util.find_library("pangoft2-1.0"):
        return None
    if sys.platform == "darwin":
        how = "brew install pango && export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib"
    else:
        how = "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
    return f"Pango is missing, and PDFs need it. Install it with: {how}"


if __name__ == "__main__":
    sys.exit(missing_pango())
