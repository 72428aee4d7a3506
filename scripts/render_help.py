"""Renders the manual and the lessons to the HTML that F1 opens."""

import re
import shutil
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

SECTIONS = {"widgets": "Widgets", "tutorials": "Lessons", "docs": "Manual", "methods": "Methods"}
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>{title}</title><style>
body {{ font: 15px/1.5 sans-serif; max-width: 52em; margin: 1em auto; padding: 0 1em;
       color: #222; background: #fff }}
img {{ max-width: 100% }}
table {{ border-collapse: collapse }}
td, th {{ border: 1px solid #ccc; padding: .2em .6em; text-align: left }}
pre {{ background: #f4f4f4; padding: .6em; overflow-x: auto }}
summary {{ cursor: pointer; font-weight: bold }}
@media print {{ nav {{ display: none }}
               h2, h3 {{ break-after: avoid }} li, tr {{ break-inside: avoid }} }}
</style></head><body>{body}</body></html>
"""


def render_help(root: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    markdown = MarkdownIt("commonmark").enable("table")
    links: dict[str, list[str]] = {key: [] for key in SECTIONS}
    for source in sorted([*root.glob("docs/**/*.md"), *root.glob("tutorials/*.md")]):
        text = source.read_text(encoding="utf-8")
        title = escape(text.partition("\n")[0].lstrip("# "))
        body = re.sub(r'(href="[^":]+)\.md(?=["#])', r"\1.html", markdown.render(text))
        path = source.relative_to(root).with_suffix(".html")
        home = "../" * len(path.parent.parts) + "index.html"
        _write(target / path, title, f'<nav><a href="{home}">All pages and lessons</a></nav>{body}')
        links[source.parent.name].append(f'<li><a href="{path.as_posix()}">{title}</a></li>')
    for images in (root / "docs" / "images", root / "tutorials" / "images"):
        if images.is_dir():
            shutil.copytree(images, target / images.relative_to(root))
    # Orange finds a widget's page by its name, under the element with the id "widgets".
    sections = (
        f'<div id="{key}"><h2>{heading}</h2><ul>{"".join(links[key])}</ul></div>'
        for key, heading in SECTIONS.items()
    )
    _write(target / "index.html", "Document Length", "<h1>Document Length</h1>" + "".join(sections))


def _write(path: Path, title: str, body: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PAGE.format(title=title, body=body), encoding="utf-8")
