"""All that Windows does otherwise than Linux and macOS. No other module asks which one it is on."""

import sys

if sys.platform == "win32":
    from bots.system import windows as native
else:
    from bots.system import posix as native

__all__ = ["native"]
