"""The version of unpress."""

VERSION = "0.1.0"
