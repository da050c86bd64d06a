"""Tasks that misbehave in a worker process, and ways to watch processes."""

import os
import signal
import time

from unpress.model.errors import LimitError
from unpress.processes.serving import report


def act(task):
    """Do what the task names, and return it with the process's id."""
    if task == "crash":
        os.kill(os.getpid(), signal.SIGUSR1)
    elif task == "freeze":
        os.kill(os.getpid(), signal.SIGSTOP)
    elif task == "exhaust":
        bytearray(1 << 60)
    elif task == "refuse":
        raise LimitError("max_nodes", 5)
    elif task == "report":
        report(1, 2)
        time.sleep(1.5)
    elif isinstance(task, float):
        time.sleep(task)
    return task, os.getpid()


def act_in_helper(caller, deed, _):
    """Misbehave in a helper. The caller dawdles, so that helpers get their turn."""
    return act(0.05 if os.getpid() == caller else deed)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def is_running(pid):
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
