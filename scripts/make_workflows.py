"""Makes the workflows in tutorials/: python -m scripts.make_workflows"""

from scripts.workflow_file import WorkflowFile
from tests.support.corpora import ROOT

THRESHOLD, FILTER = "Sample-Size Threshold", "Short Document Filter"
COUNTER, NORMALIZER = "Letter N-gram Counter", "Length Normalizer"
TREE, DIAGNOSTICS = "Document Tree", "Length Diagnostics"
PLACER, MARKERS = "Document Placer", "Group Markers"


def two_trees(flow, data, title, lower_row, **tree):
    """A tree of the counts in the top row, and of their probabilities in a lower one."""
    counts = flow.file(data, 0, 0.6, title)
    flow.tree(counts, 2, 0, "Tree of counts", **tree)
    normalized = flow.add(NORMALIZER, 0.65, 2, counts, method="probability")
    flow.tree(normalized, 2, lower_row, "Tree of probabilities", **tree)
    return counts, normalized


def why_length_misleads():
    flow = WorkflowFile(
        "1-why-length-misleads",
        "1: Why length misleads",
        "Can spelling sort nine English texts by period?",
        "double-click the two trees and compare them.",
    )
    counts, normalized = two_trees(flow, "historical-english", "Nine texts", 1)
    flow.add(DIAGNOSTICS, 1, 0.65, counts, title="Diagnose counts")
    flow.add(DIAGNOSTICS, 2.95, 1.95, normalized, title="Diagnose probabilities")
    components = flow.add("PCA", 1.9, 2.95, normalized, ncomponents=2, normalize=False)
    flow.add("Scatter Plot", 3, 2.95, (components, "Transformed Data"))
    return flow


def perfect_samples():
    flow = WorkflowFile(
        "2-perfect-samples",
        "2: Perfect samples",
        "What does normalizing do to samples that differ only in size?",
        "double-click the tables, then the trees.",
    )
    counts, normalized = two_trees(flow, "perfect-samples", "Eight samples", 2)
    flow.add("Data Table", 2, 1, counts, title="Table of counts")
    flow.add("Data Table", 2, 2.95, normalized, title="Table of probabilities")
    return flow


def normalizing_is_not_enough():
    flow = WorkflowFile(
        "3-normalizing-is-not-enough",
        "3: Why normalizing is not enough",
        "Sixteen openings of one novel: does normalizing make them alike?",
        "double-click the two trees, then the Threshold.",
    )
    _, normalized = two_trees(flow, "dombey-prefixes", "Openings", 1.4, linkage="Single")
    flow.add(THRESHOLD, 2.3, 2.7, normalized, plotted=["th", "he", "in"], axis="rank")
    return flow


def how_short_is_too_short():
    flow = WorkflowFile(
        "4-how-short-is-too-short",
        "4: How short is too short",
        "Which of 134 Middle English documents are too short to trust?",
        "double-click Sample-Size Threshold, then the trees.",
    )
    counts = flow.file("middle-english", 0, 1.4, "Middle English")
    threshold = flow.add(THRESHOLD, 0.9, 0.5, counts, plotted=["er"])
    tree = {"measure": "euclidean", "whole_in_view": True}
    flow.add(TREE, 3, 0, threshold, title="Tree before filtering", **tree)
    kept = flow.add(FILTER, 1.8, 1.2, threshold)
    flow.add(TREE, 3, 1.2, kept, title="Tree after filtering", **tree)
    flow.add(DIAGNOSTICS, 3, 2.6, flow.add(NORMALIZER, 1.3, 2.6, counts, method="probability"))
    return flow


def your_own_texts():
    flow = WorkflowFile(
        "5-your-own-texts",
        "5: Your own texts",
        "How do your texts group, and which groups can you trust?",
        "double-click Document Tree to see some made-up letters, and then choose your own "
        "texts in Text Folder.",
    )
    top, lower = 0.3, 2.05
    texts = flow.add("Text Folder", 0.2, top, relative_path="texts/made-up-letters")
    threshold = flow.add(THRESHOLD, 2.9, top, flow.add(COUNTER, 1.5, top, texts))
    normalized = flow.add(NORMALIZER, 1.5, lower, flow.add(FILTER, 0.2, lower, threshold))
    flow.add(DIAGNOSTICS, 2.9, 3, normalized)
    flow.add(TREE, 2.9, lower, normalized)  # the last widget opens selected
    flow.note("1. Choose your folder.", 0, -0.15, width=1.2)
    flow.note("2. Count letters or words.", 1.25, -0.15, width=1.3)
    flow.note("3. How short is too short?", 2.55, -0.15, width=1.25)
    flow.note("4. Set short texts aside.", 0, 2.85, width=1.2)
    flow.note("5. Counts to shares.", 1.35, 2.85, width=1)
    flow.note("6. Trust thick branches.", 2.62, 1.62, width=1.2)
    return flow


def with_the_text_add_on():
    flow = WorkflowFile(
        "6-with-the-text-add-on",
        "6: With the Text add-on",
        "Do letter pairs and words agree on which tales are too short?",
        "double-click the two thresholds. This needs the Text add-on.",
    )
    tales = flow.add("Corpus", 0, 1.3, title="Grimm's tales", recent_files=["grimm-tales.tab"])
    counts = flow.add(COUNTER, 1.2, 0, tales, title="Count pairs")
    threshold = flow.add(THRESHOLD, 2.9, 0, counts, title="Threshold in pairs")
    flow.add("Corpus Viewer", 2.9, 1.6, flow.add(FILTER, 1.2, 1.6, threshold))
    counts = flow.add(COUNTER, 1.2, 2.85, tales, title="Count words", unit="words")
    flow.add(THRESHOLD, 2.9, 2.85, counts, title="Threshold in words")
    return flow


def federalist_papers():
    flow = WorkflowFile(
        "7-federalist-papers",
        "7: The Federalist papers",
        "Did Hamilton or Madison write the twelve disputed papers?",
        "double-click Test and Score, then Predictions.",
    )
    known = flow.file("federalist-known", 0, 0.7, "Known papers")
    residuals = flow.add(NORMALIZER, 0.9, 0, known, title="Residuals", method="residuals")
    settings = {"class_weight": True, "penalty_type": 1, "C_index": 61, "__version__": 2}
    model = flow.add("Logistic Regression", 2, 1.2, residuals, **settings)
    settings = {"resampling": 0, "n_folds": 2, "cv_stratified": True, "__version__": 4}
    flow.add("Test and Score", 3, 0, residuals, (model, "Learner"), **settings)
    disputed = flow.file("federalist-disputed", 2, 2.8, "Disputed papers")
    flow.add("Predictions", 3, 2.1, (model, "Model"), disputed)
    flow.add(THRESHOLD, 0.9, 1.7, known)
    flow.note("The disputed papers go in as counts. The model makes their residuals.", 0, 2.9, 1.7)
    return flow


def fragments_and_disputed_texts():
    flow = WorkflowFile(
        "8-fragments-and-disputed-texts",
        "8: Fragments and disputed texts",
        "Who wrote this scrap, and how sure can you be?",
        "double-click Place fragments.",
    )
    novels = flow.file("novels-and-fragments", 0.2, 0.6, "Novels and fragments")
    flow.add(PLACER, 1.5, 0, novels, title="Place fragments")
    flow.add("Placement Test", 1.5, 1.2, novels)
    papers = flow.file("federalist-words", 0.2, 2.6, "Federalist papers")
    flow.add(PLACER, 1.5, 2.6, papers, title="Place disputed papers")
    flow.note("Here we know the truth, so you can check each answer.", 2.3, 0.1, width=1.5)
    flow.note("How many words does it take?", 2.3, 1.3, width=1.5)
    flow.note("Here two men claimed the same twelve essays.", 2.3, 2.7, width=1.5)
    return flow


def which_branches_to_trust():
    flow = WorkflowFile(
        "9-which-branches-to-trust",
        "9: Which branches to trust",
        "Which branches of a tree are real, and what marks them?",
        "double-click the two trees and compare them.",
    )
    for row, data, name in ((0, "dombey-shuffled", "heaps"), (1.3, "novels", "novels")):
        counts = flow.file(data, 0.2, row, f"Eighteen {name}")
        tree = flow.add(TREE, 1.5, row, counts, title=f"Tree of {name}")
        # The heaps have no clusters to describe, until an exercise forces some.
        groups = {"group_column": "label"} if name == "heaps" else {}
        flow.add(MARKERS, 2.8, row, tree, title=f"Markers of {name}", **groups)
    texts = flow.add(
        "Text Folder", 0.2, 2.6, title="Made-up letters", relative_path="texts/made-up-letters"
    )
    flow.add(MARKERS, 2.8, 2.6, flow.add(COUNTER, 1.5, 2.6, texts), title="Markers of letters")
    return flow


LESSONS = (
    why_length_misleads,
    perfect_samples,
    normalizing_is_not_enough,
    how_short_is_too_short,
    your_own_texts,
    with_the_text_add_on,
    federalist_papers,
    fragments_and_disputed_texts,
    which_branches_to_trust,
)

if __name__ == "__main__":
    for lesson in LESSONS:
        lesson().save(ROOT / "tutorials")
