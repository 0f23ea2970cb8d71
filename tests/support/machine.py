"""What this machine can do."""

import pytest

from arena.sandbox.isolation import why_not

OWN_PROCESS = [isolation for isolation in ("process", "sandbox") if not why_not(isolation)]
ISOLATIONS = ["none", *OWN_PROCESS]

needs_sandbox = pytest.mark.skipif(bool(why_not("sandbox")), reason=f"no sandbox: {why_not('sandbox')}")

# As a `sitecustomize.py`: no namespace can be made, as under Docker's default profile.
NO_NAMESPACES = "import ctypes\nctypes.CDLL.unshare = property(lambda libc: lambda flags: libc.close(-1))"
