"""Import this first: it keeps Orange off the network and out of the user's settings."""

import atexit
import contextlib
import os
import shutil
import socket
import tempfile

_home = tempfile.mkdtemp(prefix="doclength-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
    os.environ[_name] = _home
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if hasattr(os, "geteuid") and os.geteuid() == 0:
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # it cannot start as root


def _no_host(host, *_args, **_kwargs):
    raise socket.gaierror(f"tests stay off the network, and do not look up {host}")


# The Text add-on lists models online when its widgets are discovered.
socket.getaddrinfo = _no_host

with contextlib.suppress(ImportError):
    import nltk

    # Importing the Text add-on starts a thread that downloads NLTK's data.
    nltk.download = lambda *args, **kwargs: True
