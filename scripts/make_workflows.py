"""Makes the workflows in tutorials/: python -m scripts.make_workflows"""

from scripts.workflow_file import WorkflowFile
from tests.support.corpora import TUTORIALS

LESSON = " For the lesson, select a Document Length widget, press F1 and follow the top link."
THRESHOLD, FILTER = "Sample-Size Threshold", "Short Document Filter"
COUNTER, NORMALIZER = "Letter N-gram Counter", "Length Normalizer"


def start(title, question, steps):
    flow = WorkflowFile(f"Document Length {title}", question + LESSON)
    flow.note(f"{question}\n{steps}", 0, -1, width=6.3)
    return flow


def two_trees(flow, data, title, **tree):
    """The counts in the upper row, their probabilities in the lower."""
    counts = flow.file(data, 0, 0.5, title)
    flow.tree(counts, 2, 0, "Tree of counts", **tree)
    normalized = flow.add(NORMALIZER, 1, 1, counts, method="probability")
    flow.tree(normalized, 2, 1, "Tree of probabilities", **tree)
    return counts, normalized


def why_length_misleads():
    flow = start(
        "1: Why length misleads",
        "Can spelling sort nine English texts by period?",
        "Double-click the two trees and compare them. Then ask the two diagnostics why.",
    )
    counts, normalized = two_trees(flow, "historical-english", "Nine texts", clusters=2)
    flow.add("Length Diagnostics", 1, 2, counts, title="Diagnose counts")
    flow.add("Length Diagnostics", 2, 2, normalized, title="Diagnose probabilities")
    flow.note("Counts: the long texts group together, whatever their period.", 4, -0.2)
    flow.note("Probabilities: the early texts part from the later ones.", 4, 0.8)
    return flow


def perfect_samples():
    flow = start(
        "2: Perfect samples",
        "What does normalizing do to samples that differ only in size?",
        "Double-click the tables to see the numbers, then the trees.",
    )
    counts, normalized = two_trees(flow, "perfect-samples", "Eight samples")
    flow.add("Data Table", 1, 2, counts, title="Table of counts")
    flow.add("Data Table", 2, 2, normalized, title="Table of probabilities")
    flow.note("Counts: a tree made by size alone.", 4, -0.2)
    flow.note(
        "Probabilities: every distance is zero, but for rounding, so there are no groups.", 4, 0.8
    )
    return flow


def normalizing_is_not_enough():
    flow = start(
        "3: Why normalizing is not enough",
        "Sixteen openings of one novel: does normalizing make them alike?",
        "Compare the trees, then watch th, he and in settle down in the Threshold.",
    )
    _, normalized = two_trees(flow, "dombey-prefixes", "Dombey and Son", linkage="Single")
    flow.add(THRESHOLD, 2, 2, normalized, plotted=["th", "he", "in"], axis="rank")
    flow.note("Counts: the longest openings stand apart.", 4, -0.2)
    flow.note("Probabilities: now the shortest stand apart.", 4, 0.8)
    return flow


def how_short_is_too_short():
    flow = start(
        "4: How short is too short",
        "Which of 134 Middle English documents are too short to trust?",
        "Double-click Sample-Size Threshold, then compare the two trees.",
    )
    counts = flow.file("middle-english", 0, 0.5, "Middle English")
    threshold = flow.add(THRESHOLD, 1, 0, counts, plotted=["er"])
    kept = flow.add(FILTER, 2, 0, threshold)
    filtered = flow.add(NORMALIZER, 3, 0, kept, method="probability")
    flow.tree(filtered, 4, 0, "Tree after filtering")
    everything = flow.add(NORMALIZER, 3, 1, counts, title="Normalize all", method="probability")
    flow.tree(everything, 4, 1, "Tree before filtering")
    flow.add("Length Diagnostics", 4, 2, everything)
    flow.add("Placement Test", 1, 2, counts)
    flow.note("Checks the threshold by experiment.", 1.6, 1.8, width=1.3)
    return flow


def your_own_texts():
    flow = start(
        "5: Your own texts",
        "A template, from a folder of texts to a tree. (Enlarge the window to see it all.)",
        "Double-click Text Folder and choose your own. The eight letters in it now are made up.",
    )
    texts = flow.add("Text Folder", 0, 0, relative_path="texts/made-up-letters")
    counts = flow.add(COUNTER, 1, 0, texts)
    kept = flow.add(FILTER, 3, 0, flow.add(THRESHOLD, 2, 0, counts))
    normalized = flow.add(NORMALIZER, 4, 0, kept)
    flow.tree(normalized, 5, 0, "Tree")
    flow.add("Length Diagnostics", 5, 1, normalized)
    flow.note("Check that the opening words look right.", 0, 0.55, width=1.2)
    flow.note("Read the verdict. If filtering will not help, set the Filter to My own, 0.", 2, 0.55)
    return flow


def with_the_text_add_on():
    flow = start(
        "6: With the Text add-on",
        "Do letter pairs and words agree on which tales are too short? (Needs the Text add-on.)",
        "Compare the two thresholds, then read the tales that were kept.",
    )
    tales = flow.add("Corpus", 0, 0.5, title="Grimm's tales", recent_files=["grimm-tales.tab"])
    pairs = flow.add(THRESHOLD, 2, 0, flow.add(COUNTER, 1, 0, tales), title="Threshold in pairs")
    normalized = flow.add(NORMALIZER, 4, 0, flow.add(FILTER, 3, 0, pairs))
    flow.add("Corpus Viewer", 5, 0, normalized)
    words = flow.add("Bag of Words", 1, 1, tales)
    flow.add(THRESHOLD, 2, 1, words, title="Threshold in words")
    flow.tree(normalized, 5, 1, "Tree")
    return flow


def federalist_papers():
    flow = start(
        "7: The Federalist papers",
        "Did Hamilton or Madison write the twelve disputed papers?",
        "See in Test and Score how well the model does, then read its Predictions.",
    )
    known = flow.file("federalist-known", 0, 0.5, "Known papers")
    profiles = flow.add(NORMALIZER, 1, 0, known, method="residuals")
    model = flow.add(
        "Logistic Regression",
        2,
        0.9,
        profiles,
        class_weight=True,
        penalty_type=1,
        C_index=61,
        __version__=2,
    )
    flow.add(
        "Test and Score",
        3.2,
        0,
        profiles,
        model,
        resampling=0,
        n_folds=2,
        cv_stratified=True,
        __version__=4,
    )
    disputed = flow.file("federalist-disputed", 2, 2, "Disputed papers")
    flow.add("Predictions", 3.2, 1.4, model, disputed)
    flow.add(THRESHOLD, 1, 1.4, known)
    flow.note("The Threshold says why no Filter is used here.", 0, 1.95, width=1.6)
    flow.note("The disputed papers go in as counts. The model normalizes them itself.", 4, 1.2)
    return flow


LESSONS = (
    why_length_misleads,
    perfect_samples,
    normalizing_is_not_enough,
    how_short_is_too_short,
    your_own_texts,
    with_the_text_add_on,
    federalist_papers,
)

if __name__ == "__main__":
    for number, lesson in enumerate(LESSONS, 1):
        lesson().save(TUTORIALS / f"{number}-{lesson.__name__.replace('_', '-')}.ows")
