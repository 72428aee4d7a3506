import numpy as np
from AnyQt.QtCore import Qt

from orangecontrib.doclength import NgramCounter, SampleSizeThreshold, without_texts
from orangecontrib.doclength.tables.frequencies import read_frequencies
from orangecontrib.doclength.widgets.parts import marker_pages
from tests.support.canvas import choose, messages
from tests.support.made_up import dialect_table, text_table
from tests.tables.test_excerpts import column
from tests.tables.test_joining import LETTERS
from tests.tables.test_markers import marked_texts

SELECTED = "Data with Selected Markers"


def shown(listing, title):
    (field,) = [field for field in listing.model().fields if field.title == title]
    return [field.text(row) for row in listing.model().order]


def features(table):
    return [variable.name for variable in table.domain.attributes]


def test_selecting_a_marker_shows_it_and_sends_it(flow):
    counts = SampleSizeThreshold()(NgramCounter()(marked_texts()))
    widget = flow.add("Group Markers", flow.source(counts))
    first = str(flow.output(widget)[0]["Marker"])
    assert features(flow.output(widget, SELECTED)) == [first]
    widget.listing.sortByColumn(1, Qt.DescendingOrder)
    assert widget.listing.places() == [0]
    widget.listing.selectRow(shown(widget.listing, "Marker").index("ki"))
    selected = flow.output(widget, SELECTED)
    assert features(selected) == ["ki"]
    assert column(selected, "Length") == column(counts, "Length")
    assert read_frequencies(selected).threshold is None
    assert shown(widget.details.words, "Word, as counted") == ["kirk"]
    assert set(shown(widget.details.lines, "Word")) == {"Kirk"}
    drawn = [item.getData()[1] for item in widget.details.plot.plotItem.items[:3]]
    rates = 1000 * counts.get_column("ki") / counts.get_column("Length")
    assert np.allclose(np.sort(np.concatenate(drawn)), np.sort(rates))

    reopened = flow.add(
        "Group Markers", flow.source(counts), **widget.settingsHandler.pack_data(widget)
    )
    assert features(flow.output(reopened, SELECTED)) == ["ki"]
    widget.listing.selectAll()
    assert set(features(flow.output(widget, SELECTED))) == set(shown(widget.listing, "Marker"))


def test_two_chosen_groups_without_the_texts(flow):
    source = flow.source(without_texts(NgramCounter()(marked_texts())))
    widget = flow.add("Group Markers", source)
    flow.wait()
    choose(widget.controls.group, "west")
    choose(widget.controls.against, "south")
    assert set(column(flow.output(widget), "Group")) == {"south", "west"}
    assert "does not hold the texts" in widget.details.lines.model().fields[0].title
    source.send_table(None)
    flow.wait()
    assert widget.listing.model().rowCount() == 0


def test_a_bounded_number_of_documents_is_drawn(flow, monkeypatch):
    monkeypatch.setattr(marker_pages, "MOST_POINTS", 9)
    counts = NgramCounter()(marked_texts())
    widget = flow.add("Group Markers", flow.source(counts))
    marker = str(flow.output(widget)[0]["Marker"])
    drawn = np.concatenate([item.getData()[1] for item in widget.details.plot.plotItem.items[:3]])
    rates = 1000 * counts.get_column(marker) / counts.get_column("Length")
    assert (len(drawn), drawn.max()) == (9, rates.max())
    assert "per 1,000 letter pairs" in widget.listing.model().headerData(
        4, Qt.Horizontal, Qt.ToolTipRole
    )


def test_no_markers_is_said_and_describing_is_offered(flow):
    widget = flow.add("Group Markers", flow.source(NgramCounter()(marked_texts(each=2))))
    assert len(flow.output(widget)) == 0
    assert widget.outcome.headline.startswith("No markers: with so few texts")
    choose(widget.controls.claim, "describe")
    assert len(flow.output(widget)) > 0
    assert "not tested" in widget.outcome.headline


def test_join_lists_what_was_joined_and_what_is_still_short(flow):
    widget = flow.add("Join Documents", flow.source(LETTERS))
    assert flow.output(widget) is None
    assert "no threshold until they are counted" in messages(widget)
    widget.controls.own_length.setValue(4)
    widget.controls.mode["own"].click()
    assert len(flow.output(widget)) == 2
    assert "1 is still under 4 words" in widget.outcome.headline
    assert shown(widget.listing, "Made of") == ["a; b; d", "c; e"]
    assert shown(widget.short_listing, "Words") == ["2"]


def test_joined_counts_go_through_the_later_widgets(flow):
    counts = SampleSizeThreshold()(NgramCounter()(dialect_table(40)))
    join = flow.add("Join Documents", flow.source(counts))
    assert len(flow.output(join)) < len(counts)
    for name in (
        "Sample-Size Threshold",
        "Length Normalizer",
        "Length Diagnostics",
        "Placement Test",
        "Group Markers",
        "Document Tree",
        "Document Placer",
    ):
        widget = flow.add(name, join)
        flow.wait()
        assert not widget.outcome.failed, name
        assert "We joined" in widget.outcome.methods, name


def test_excerpts_overlap_keep_the_remainder_or_come_in_a_number(flow):
    source = flow.source(text_table(["a b c d e f"]))
    widget = flow.add("Text Excerpts", source, unit="words", piece_size=3, overlap=1, parts=2)
    assert column(flow.output(widget), "text") == ["a b c", "c d e"]
    assert "17% of these texts, are dropped" in widget.outcome.next_step
    choose(widget.controls.remainder, "keep")
    assert column(flow.output(widget), "text")[2] == "e f"
    assert "dropped" not in widget.outcome.next_step
    assert "overlap by 1, keeping the remainder" in widget.outcome.methods
    widget.controls.mode["parts"].click()
    assert column(flow.output(widget), "text") == ["a b c", "d e f"]
