"""Runs a library that cannot be interrupted in a process of its own, which is ended at a limit or on Ctrl-C.

The process imports this file too, so it imports nothing more at its top, to start fast.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

_START = "import gc, sys; gc.set_threshold(50_000); sys.path[:] = sys.argv[1:]; from {} import main; main()"


def start_worker(module: str) -> "Popen[bytes]":
    """A process that runs `main` of this module, with pipes for all three streams. Raises CardgenError."""
    from subprocess import PIPE, Popen

    from cardgen.diagnostics import CardgenError

    # It finds modules where this process does, but never in the current folder, which may be a stranger's game.
    folders = [*filter(os.path.isabs, sys.path), os.path.join(__file__, *[os.pardir] * 3)]  # noqa: PTH118
    command = [sys.executable, "-S", "-P", "-c", _START.format(module), *map(os.path.normpath, folders)]
    try:
        return Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as problem:
        message = f"cannot start a process to draw the art: {problem.strerror}"
        raise CardgenError(message, "close other programs, and try again") from None


def why_stopped(code: int, stderr: bytes, seconds: int) -> str:
    """What became of a worker that ended with this code, as the end of a sentence about its art."""
    import signal

    from cardgen import limits

    if stderr.startswith(b"Timeout") or (sys.platform != "win32" and code == -signal.SIGPROF):
        return f"takes longer to draw than the limit of {seconds} seconds"
    if b"memory allocation of" in stderr or b"MemoryError" in stderr:
        return f"takes more memory than there is, or than the limit of {limits.CONVERSION_BYTES // limits.MEGABYTE} MB"
    reason = (stderr.decode(errors="replace").strip().splitlines() or ["its process stopped"])[-1]
    return f"cannot be drawn: {reason[:200]}"


def limit_memory(memory: int) -> None:
    """In a worker: take at most so many bytes, where the system can hold it to that."""
    if sys.platform == "linux":
        import resource

        for kind, most in {resource.RLIMIT_CORE: 0, resource.RLIMIT_DATA: memory}.items():
            soft, hard = resource.getrlimit(kind)
            if not 0 <= soft <= most:
                resource.setrlimit(kind, (most, hard))


def limit_time(seconds: float) -> None:
    """In a worker: have the system end it after so long from now, even if its parent is killed.

    That is CPU time where the system counts it, so that a busy machine does not refuse sound art.
    """
    seconds = max(seconds, 0.001)  # To both timers, 0 means never.
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        import signal

        signal.setitimer(signal.ITIMER_PROF, seconds)
