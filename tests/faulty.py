"""Usage: faulty.py kill|full STEP PROGRAM. Runs the program with a fault at one disk call."""

import errno
import os
import signal
import sys
from datetime import UTC, datetime

import passdown

fault, remaining = sys.argv[1], int(sys.argv[2])


def with_fault(call):
    def faulty(*arguments, **options):
        global remaining
        remaining -= 1
        if remaining == 0 and fault == "kill":
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        # A full disk stays full, but still lets files be removed.
        if remaining <= 0 and call.__name__ != "unlink":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return call(*arguments, **options)

    return faulty


for name in ("fsync", "replace", "unlink", "mkdir"):
    setattr(os, name, with_fault(getattr(os, name)))

memory = passdown.Memory.open(clock=lambda: datetime(2026, 5, 17, 9, 30, tzinfo=UTC))
try:
    exec(sys.argv[3])
except passdown.StorageError:
    sys.exit(1)
sys.exit(0 if remaining > 0 else 3)  # 3: the fault struck, and the write was still acknowledged
