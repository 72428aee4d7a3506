"""All timings, as Markdown tables: python -m benchmarks.speed [section ...]"""

import warnings

from tests.support import canvas as _qt  # noqa: F401  (the web engine must load first)

# isort: split
from benchmarks import canvas, counting, features, markers, placing, reading, tree_speed
from benchmarks.timing import run_sections

SECTIONS = {
    "counting": counting.beside_scikit_learn,
    "words": counting.words,
    "scale": counting.at_a_gigabyte,
    "normalizing": features.normalizing,
    "growth": features.growth,
    "markers": markers.timings,
    "placing": placing.speed,
    "trees": tree_speed.timings,
    "controls": canvas.changed_controls,
    "large": canvas.large_corpus,
    "reading": reading.many_small_files,
    "import": canvas.importing,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # the add-on's remarks on the inputs
    run_sections(SECTIONS)
