"""Packaging. The manual in docs/ is rendered to HTML here, for F1 to open offline."""

import runpy
from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

PACKAGE = "orangecontrib.doclength"
ROOT = Path(__file__).parent


class BuildWithHelp(build_py):
    def run(self) -> None:
        super().run()
        base = ROOT if self.editable_mode else Path(self.build_lib)
        render = runpy.run_path(str(ROOT / "scripts" / "render_help.py"))["render_help"]
        render(ROOT, base.joinpath(*PACKAGE.split("."), "help"))


setup(
    packages=[
        *find_namespace_packages(
            include=[PACKAGE, f"{PACKAGE}.*"], exclude=["*.help", "*.help.*", "*.__pycache__"]
        ),
        f"{PACKAGE}.tutorials",
    ],
    package_dir={f"{PACKAGE}.tutorials": "tutorials"},
    package_data={
        PACKAGE: ["py.typed", "*.pyi"],
        f"{PACKAGE}.widgets.icons": ["*.svg"],
        f"{PACKAGE}.tutorials": ["*.ows", "*.md", "data/*", "texts/**/*"],
    },
    include_package_data=False,
    cmdclass={"build_py": BuildWithHelp},
)
