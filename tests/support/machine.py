"""What this machine can do."""

from arena.sandbox.isolation import why_not

OWN_PROCESS = [isolation for isolation in ("process", "sandbox") if not why_not(isolation)]
ISOLATIONS = ["none", *OWN_PROCESS]
