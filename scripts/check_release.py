"""Installs what users install, outside the checkout, and runs the tests on it.

python -m scripts.check_release [PYTHON]

PYTHON makes the environments with the installers' versions, which need Python 3.12 or
earlier. Only committed work is checked. Orange is installed first, as users have it, and
the check fails if adding the add-on changes any package that was there.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CURRENT = ["PyQt6", "PyQt6-WebEngine"]
INSTALLERS = [
    *(
        f"{name}==6.8.*"
        for name in ("PyQt6", "PyQt6-Qt6", "PyQt6-WebEngine", "PyQt6-WebEngine-Qt6")
    ),
    "chardet==5.*",
    "numpy==2.1.*",
    "scipy==1.13.*",
    "scikit-learn==1.5.*",
    "pyqtgraph==0.13.*",
]


def run(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


def installed(python):
    listing = subprocess.check_output([str(python), "-m", "pip", "list", "--format", "json"])
    return {package["name"]: package["version"] for package in json.loads(listing)}


def changes(before, after):
    return [
        f"{name} {version} → {after.get(name, 'removed')}"
        for name, version in before.items()
        if after.get(name) != version
    ]


def install_beside_orange(python, package, versions):
    run(python, "-m", "pip", "install", "-q", "Orange3", *versions)
    before = installed(python)
    # Without the pins, as Orange's add-on dialog does it: they would hide an upgrade.
    run(python, "-m", "pip", "install", "-q", package)
    if changed := changes(before, installed(python)):
        sys.exit(f"Installing the add-on changed Orange's packages: {', '.join(changed)}.")
    print(f"None of Orange's {len(before)} packages changed.", flush=True)


def main(installer_python=sys.executable):
    corpora = os.environ.get("DOCLENGTH_CORPORA", ROOT.parent / "shared" / "corpora")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "clone", "--quiet", ROOT, scratch / "clone")
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./clone", cwd=scratch)
        (wheel,) = scratch.glob("*.whl")
        # With no copy of the package beside them, the tests can only find the installed one.
        for part in ("orangecontrib", "build"):
            shutil.rmtree(scratch / "clone" / part, ignore_errors=True)
        for leftover in (scratch / "clone").glob("*.egg-info"):
            shutil.rmtree(leftover)
        for label, base, package, versions in (
            ("wheel-current", sys.executable, wheel, CURRENT),
            ("git-installers", installer_python, f"git+{ROOT.as_uri()}", INSTALLERS),
        ):
            run(base, "-m", "venv", scratch / label)
            python = scratch / label / ("Scripts" if os.name == "nt" else "bin") / "python"
            install_beside_orange(python, package, versions)
            for extra in ("pytest", "Orange3-Text"):
                print(f"\n{label}, adding {extra}", flush=True)
                run(python, "-m", "pip", "install", "-q", extra, *versions)
                environment = os.environ | {"DOCLENGTH_CORPORA": str(corpora)}
                run(python, "-m", "pytest", "-q", cwd=scratch / "clone", env=environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
