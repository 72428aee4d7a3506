"""Timing, printing and choosing sections, shared by the benchmarks."""

import sys
import time


def best_of(runs, work):
    """Seconds for the fastest run."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds):
    return f"{1000 * seconds:,.0f} ms"


def run_sections(sections):
    """Those that the command line names, or all."""
    if not set(sys.argv[1:]) <= set(sections):
        sys.exit(f"The sections are: {', '.join(sections)}.")
    for name in sys.argv[1:] or sections:
        sections[name]()
