"""Our tables through Orange's own widgets, and back into ours."""

import numpy as np
import pytest

from orangecontrib.doclength import (
    LengthNormalizer,
    NgramCounter,
    SampleSizeThreshold,
    estimate_threshold,
    without_texts,
)
from tests.support.canvas import choose, messages
from tests.support.files import reopened
from tests.support.made_up import dialect_table, number_table, text_table
from tests.widgets.test_analysis import FILTER, NORMALIZER, THRESHOLD

FIRST, SECOND = dialect_table(20, seed=1), dialect_table(14, seed=2)
BOTH = text_table([*FIRST.get_column("text"), *SECOND.get_column("text")])


def concatenated(flow, *tables, **settings):
    widget = flow.add("Concatenate", **settings)
    for table in tables:
        source, node = flow.node(flow.source(table)), flow.node(widget)
        channel = node.input_channel("Additional Data")
        flow.scheme.new_link(source, source.output_channels()[0], node, channel)
    return widget


def shares(table):
    return {
        v.name: column.tolist()
        for v, column in zip(table.domain.attributes, table.X.T, strict=True)
    }


@pytest.mark.parametrize("top", [25, 5000])
@pytest.mark.parametrize("way", ["live", "reopened", "one reopened", "ignoring computation"])
def test_corpora_counted_apart_join(flow, way, top, tmp_path):
    tables = [NgramCounter(top=top)(texts) for texts in (FIRST, SECOND)]
    for index in {"reopened": (0, 1), "one reopened": (1,)}.get(way, ()):
        tables[index] = reopened(tables[index], tmp_path / f"{index}.tab")
    joined = concatenated(flow, *tables, ignore_compute_value=way == "ignoring computation")
    found = shares(flow.output(flow.add(NORMALIZER, joined)))
    expected = shares(LengthNormalizer()(NgramCounter()(BOTH)))
    assert len(found) > 25
    assert found == {name: expected[name] for name in found}
    assert way == "one reopened" or not messages(joined)


def test_whole_counts_join_without_their_texts(flow, tmp_path):
    tables = [
        reopened(without_texts(NgramCounter()(texts)), tmp_path / f"{len(texts)}.tab")
        for texts in (FIRST, SECOND)
    ]
    found = flow.output(flow.add(NORMALIZER, concatenated(flow, *tables)))
    assert shares(found) == shares(LengthNormalizer()(NgramCounter()(BOTH)))


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("other", "phrase"),
    [
        (NgramCounter(3), "pairs and letter triples"),
        (NgramCounter(2, "across"), "different options"),
    ],
)
def test_different_counts_do_not(flow, other, phrase, saved, tmp_path):
    tables = [NgramCounter()(FIRST), other(SECOND)]
    if saved:
        tables = [reopened(table, tmp_path / f"{len(table)}.tab") for table in tables]
    widget = flow.add(THRESHOLD, concatenated(flow, *tables))
    assert flow.output(widget) is None
    assert phrase in messages(widget)


def test_a_threshold_stays_behind_at_concatenate_and_group_by(flow):
    marked = SampleSizeThreshold()(NgramCounter(top=12)(FIRST))
    widget = flow.add(FILTER, concatenated(flow, marked, NgramCounter()(SECOND)))
    assert len(flow.output(widget)) == 34
    assert "found for 20 other documents" in widget.outcome.headline
    widget.controls.cut_anyway.click()
    assert len(flow.output(widget)) < 34
    assert "gave for 20 other documents" in widget.outcome.methods

    medians = {
        v: [("Median", "median", True)]
        for v in (*marked.domain.attributes, marked.domain["Length"])
    }
    grouped = marked.groupby([marked.domain.class_var]).aggregate(medians)
    widget = flow.add(FILTER, flow.source(grouped))
    assert len(flow.output(widget)) == 2
    assert "other documents" in widget.outcome.headline


def test_filter_and_threshold_quote_one_noise_figure(flow):
    threshold = flow.add(THRESHOLD, flow.source(NgramCounter()(BOTH)), variables=3)
    widget = flow.add(FILTER, threshold)
    flow.wait()
    sentence = widget.outcome.detail.partition(". ")[0]
    assert "noise" in sentence
    assert sentence in threshold.outcome.detail


def test_a_question_opens_the_controls_that_settle_it(flow):
    counts = NgramCounter(top=12)(FIRST).X
    names = ["Year", *"abcdefghijkl"]
    table = number_table(np.column_stack([1500 + np.arange(20) * 3, counts]), names)
    widget = flow.add(THRESHOLD, flow.source(table))
    assert flow.output(widget) is None
    assert "“Year”" in messages(widget)
    assert "“Not counts”" in messages(widget)
    assert widget.answer_box.form.fold.isChecked()
    ticks = widget.controls.not_counts
    ticks.fill()
    ticks.list.item(0).setCheckState(type(ticks.list.item(0).checkState()).Checked)
    later = flow.add(FILTER, widget)
    flow.wait()
    assert f"under {estimate_threshold(counts).length:,.0f} counts" in later.outcome.headline
    choose(widget.controls.values_are, "weights")
    assert flow.output(widget) is None
    flow["Randomize"].send_table(number_table(counts))
    assert len(flow.output(widget)) == 20
    assert (widget.values_are, ticks.text()) == ("", "None")


def test_results_can_leave_without_their_texts(flow):
    widget = flow.add(NORMALIZER, flow.source(NgramCounter()(FIRST)))
    whole = flow.output(widget)
    widget.controls.send_texts.click()
    bare = flow.output(widget)
    assert [v.name for v in bare.domain.metas] == ["title", "Length"]
    assert (bare.X.tolist(), bare.ids.tolist()) == (whole.X.tolist(), whole.ids.tolist())
