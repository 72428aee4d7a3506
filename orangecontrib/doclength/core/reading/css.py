"""What a page's own style sheet hides."""

import re

HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
STRIKING = re.compile(r"text-decoration[^;]*line-through", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = re.compile(r"[.#][\w-]+")
_PLAIN_SELECTOR = re.compile(r"\w*[.#][\w-]+")


def hidden_selectors(sheet: str) -> set[str]:
    """Such as `.draft`, `p.draft` or `#menu`. In doubt, text counts as shown.

    So rules for print or small screens are ignored, as is whatever another rule may show.
    """
    hidden: set[str] = set()
    shown: set[str] = set()
    depth = 0
    for block in _COMMENT.sub("", sheet).lower().split("}"):
        *openings, declarations = block.split("{")
        depth += len(openings)
        if openings and not HIDING.search(declarations):
            if "display" in declarations or "visibility" in declarations:
                shown.update(_NAME.findall(openings[-1]))
        elif openings and depth == 1:
            hidden.update(map(str.strip, openings[-1].split(",")))
        depth = max(0, depth - 1)
    plain = filter(_PLAIN_SELECTOR.fullmatch, hidden)
    return {selector for selector in plain if shown.isdisjoint(_NAME.findall(selector))}
