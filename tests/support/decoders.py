"""What a confined decoder might do. A spawned worker can import these, as it cannot a test's own."""

import ctypes
import faulthandler
import os
import time


def take(data, size):
    held = b"x" * size
    time.sleep(0.2)
    return len(held), data


def crash(data):
    faulthandler.disable()  # a fork inherits pytest's
    ctypes.string_at(0)


def process_id(data):
    return os.getpid()


def sleep(data):
    time.sleep(600)
