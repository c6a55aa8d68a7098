"""`native` is the module for this operating system. Both modules have the same names."""

import sys

if sys.platform == "win32":
    from bots.processes.system import windows as native
else:
    from bots.processes.system import posix as native

__all__ = ["native"]
