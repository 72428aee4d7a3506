"""Sets everything up in .venv, then opens Orange or runs the tests.

python3 start.py          opens an example workflow
python3 start.py test     runs the tests; further arguments go to pytest
python3 start.py lint     runs ruff and mypy
"""

import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXAMPLE = ROOT / "tutorials" / "5-your-own-texts.ows"
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0

# What Qt and its web engine load on Linux, and the Debian package of each.
LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "X11-xcb": "libx11-xcb1",
    "Xcomposite": "libxcomposite1",
    "Xdamage": "libxdamage1",
    "Xi": "libxi6",
    "Xrandr": "libxrandr2",
    "Xtst": "libxtst6",
    "asound": "libasound2",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "gbm": "libgbm1",
    "glib-2.0": "libglib2.0-0",
    "gssapi_krb5": "libgssapi-krb5-2",
    "nss3": "libnss3",
    "udev": "libudev1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "xkbfile": "libxkbfile1",
}


def refusal(version: "tuple[int, int]", system: str, is_standard: bool = True) -> str:
    """Without a wheel, pip would compile Orange for many minutes, and most likely fail."""
    if is_standard and (3, 11) <= version <= (3, 13):
        return ""
    command = "py -3.12" if system == "win32" else "python3.12"
    kind = "" if is_standard else "this kind of "
    return (
        f"Orange has no ready-made package for {kind}Python {version[0]}.{version[1]}. "
        f"Install the ordinary 64-bit Python 3.12, and run: {command} start.py"
    )


def run(*command: object) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(status)


def install_system_packages() -> None:
    missing = [pack for name, pack in LIBRARIES.items() if not ctypes.util.find_library(name)]
    if not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    if not missing:
        return
    print("Orange needs these system packages:", *missing, flush=True)
    if not shutil.which("apt-get"):
        print("Those are Debian's names. If Orange does not open, install your system's own.")
        return
    apt = [] if IS_ROOT else ["sudo"]
    apt += ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    run(*apt, "update")
    run(*apt, "install", "--yes", *map(current_name, missing))


def current_name(package: str) -> str:
    """Newer Debian and Ubuntu add t64 to some names."""
    found = subprocess.run(["apt-cache", "show", package + "t64"], capture_output=True)
    return package + "t64" if found.stdout else package


def install(extras: str) -> None:
    """Installs again only when the packaging or the manual has changed."""
    pages = sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("tutorials/*.md")])
    sources = [ROOT / "pyproject.toml", ROOT / "setup.py", *pages]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing Orange and the add-on. The first time takes a few minutes.", flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--only-binary", "Orange3"]
    run(*pip, "--editable", f".[{extras}]")
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    if arguments and arguments[0] not in ("test", "lint"):
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_system_packages()
    if not arguments:
        install("qt")
        if IS_ROOT:
            os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # it cannot start as root
        run(PYTHON, "-m", "Orange.canvas", "--no-welcome", EXAMPLE)
        return
    install("qt,test,dev")
    if arguments[0] == "lint":
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
    else:
        run(PYTHON, "-m", "pytest", *arguments[1:])


if __name__ == "__main__":
    is_standard = sys.maxsize > 2**32 and not sysconfig.get_config_var("Py_GIL_DISABLED")
    if message := refusal(sys.version_info[:2], sys.platform, is_standard):
        sys.exit(message)
    main(sys.argv[1:])
