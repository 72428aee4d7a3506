"""What a reader could hold against a length diagnosis, judging by its words alone."""

import re


def contradictions(diagnosis, filtering_helps):
    kind, headline, advice, figures = diagnosis.verdict[:4]
    shown = [
        int(share) >= 10 and float(p) <= 0.05
        for share, p in re.findall(r"(\d+)% of [a-z ]+ \(p = ([\d.]+)\)", figures)
    ]
    faults = {
        "no figure": not shown,
        "denies an effect that it shows": headline.startswith("No ") and any(shown),
        "claims an effect that it does not show": (
            not headline.startswith("No ") and not any(shown) and "raw counts" not in headline
        ),
        "dominates with less than half": "dominates" in headline and diagnosis.score < 0.5,
        "filters where that will not help": (
            not filtering_helps and (kind == "filter" or "filter if" in advice)
        ),
        "keeps what the threshold removes": filtering_helps and "Keep them all" in advice,
    }
    return [fault for fault, found in faults.items() if found]
