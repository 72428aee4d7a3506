"""The Counter, worked as a user would."""

from AnyQt.QtCore import Qt, qInstallMessageHandler
from AnyQt.QtTest import QTest

from orangecontrib.doclength import NgramCounter
from orangecontrib.doclength.widgets import owngramcounter
from tests.support.canvas import APP, choose, messages
from tests.support.made_up import dialect_table, text_table

COUNTER = "Letter N-gram Counter"
TEXTS = dialect_table()
COUNTS = NgramCounter()(TEXTS)


def cells(listing, column):
    model = listing.model()
    return [model.index(row, column).data().strip() for row in range(model.rowCount())]


def columns(table):
    return [variable.name for variable in table.domain.attributes]


def click_add(widget, character):
    """Clicks “Add…” beside a character, and gives the editor that opens, if one does."""
    widget.show()
    widget.pages.setCurrentWidget(widget.characters)
    listing = widget.characters.listing
    index = listing.model().index(cells(listing, 0).index(character), 1)
    QTest.mouseClick(listing.viewport(), Qt.LeftButton, pos=listing.visualRect(index).center())
    table = widget.rule_editor.table
    return table.indexWidget(table.currentIndex())


def test_choosing_columns_never_recounts(flow, monkeypatch):
    widget = flow.add(COUNTER, flow.source(TEXTS))
    width = flow.output(widget).X.shape[1]
    monkeypatch.setattr(owngramcounter, "count_texts", None)
    widget.controls.top.setValue(10)
    assert flow.output(widget).X.shape[1] == 10
    assert f"{width - 10} dropped" in widget.outcome.detail
    assert cells(widget.listing, 0) == [v.name for v in COUNTS.domain.attributes[:10]]


def test_spelling_rules_show_in_the_preview_and_the_counts(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["Ðā ⁊ vvē", "b\ufffdd ok", "12"])))
    flow.wait()
    assert "Replacement characters (�) in “d1”" in messages(widget)
    assert "No letter pairs in “d2”" in messages(widget)
    widget.rule_editor.add_preset("Old and Middle English")
    for column, text in enumerate(("vv", "w")):
        widget.rule_editor.table.item(3, column).setText(text)
    widget.controls.ignore_diacritics.click()
    assert widget.as_counted.text() == "þa and we"
    assert {v.name for v in flow.output(widget).domain.attributes} == {"þa", "an", "nd", "we", "ok"}
    widget.rule_editor.table.item(4, 0).setText("Ð")
    assert flow.output(widget) is None
    assert "different ways" in messages(widget)
    assert flow.add(COUNTER).equivalences == []


def test_the_text_column_can_be_changed(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["long enough"], ["xy"])))
    flow.wait()
    choose(widget.controls.text_column, "title")
    assert [v.name for v in flow.output(widget).domain.attributes] == ["xy"]


def test_words_can_be_chosen(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["The cat and the dog"])), n=3)
    choose(widget.controls.unit, "words")
    assert columns(flow.output(widget)) == cells(widget.listing, 0) == ["the", "and", "cat", "dog"]
    assert widget.outcome.headline.startswith("5 words in 1 document")
    assert widget.controls.n.isHidden()
    choose(widget.controls.unit, "ngrams")
    assert flow.output(widget).get_column("Length").tolist() == [5]
    assert not widget.controls.n.isHidden()


def test_every_character_is_listed(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["Þþ[þ]\u00ad q\u0304", "þ\uf127"])))
    flow.wait()
    rows = zip(*(cells(widget.characters.listing, c) for c in (2, 0, 1, 3, 4, 5)), strict=True)
    assert {name: rest for name, *rest in rows} == {
        "Latin small letter thorn": ["þ", "Add…", "Letter", "3", "2"],
        "Latin capital letter thorn": ["Þ", "Add…", "Letter: þ", "1", "1"],
        "Latin small letter q": ["q", "Add…", "Letter", "1", "1"],
        "Left square bracket": ["[", "Add…", "Invisible in a word", "1", "1"],
        "Right square bracket": ["]", "Add…", "Invisible in a word", "1", "1"],
        "Soft hyphen": ["", "", "Invisible", "1", "1"],
        "Space": ["", "", "Break", "1", "1"],
        "Combining macron": ["◌\u0304", "Add…", "Part of a letter", "1", "1"],
        "Private use U+F127": ["\uf127", "Add…", "Letter", "1", "1"],
    }


def test_a_click_starts_a_rule_that_needs_no_special_key(flow):
    source = flow.source(text_table(["ða þa \uf127wa"]))
    widget = flow.add(COUNTER, source, unit="words")
    flow.wait()
    assert "U+F127" in messages(widget)
    widget.characters.listing.sortByColumn(2, Qt.DescendingOrder)

    editor = click_add(widget, "\uf127")
    assert widget.pages.currentWidget() is widget.rule_editor
    assert "\uf127wa" in columns(flow.output(widget))
    assert widget.focusWidget() is editor
    QTest.keyClicks(editor, "s")
    QTest.keyClick(editor, Qt.Key_Return)
    APP.processEvents()
    assert "swa" in columns(flow.output(widget))
    assert not messages(widget)

    choose_letter = click_add(widget, "ð")
    choose_letter.setCurrentIndex(choose_letter.findText("þ"))
    choose_letter.activated.emit(choose_letter.currentIndex())
    assert columns(flow.output(widget)) == ["þa", "swa"]
    assert click_add(widget, "\uf127").currentText() == "s"
    assert widget.equivalences == [["\uf127", "s"], ["ð", "þ"]]


def test_a_rule_that_is_started_and_left_changes_nothing(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["ða þa"])), unit="words")
    flow.wait()
    click_add(widget, "ð")
    widget.rule_editor.table.item(1, 0).setText("þ")
    assert columns(flow.output(widget)) == ["a", "ða"]
    assert "a word, ignoring case, counting þ as nothing, and kept" in widget.outcome.methods


def test_a_half_typed_rule_outlives_new_texts_and_a_preset(flow):
    source = flow.source(text_table(["ða þa"]))
    widget = flow.add(COUNTER, source)
    flow.wait()
    QTest.keyClicks(editor := click_add(widget, "ð"), "t")
    source.send_table(text_table(["ðu"]))
    flow.wait()
    QTest.keyClicks(editor, "h")
    widget.rule_editor.add_preset("Early print and Latin")
    assert widget.equivalences == [["ð", "th"], ["v", "u"], ["j", "i"]]


def test_a_closed_cell_commits_nothing(flow):
    widget = flow.add(COUNTER, flow.source(text_table(["ða þa"])))
    flow.wait()
    click_add(widget, "ð")
    APP.processEvents()
    complaints = []
    previous = qInstallMessageHandler(lambda _kind, _context, text: complaints.append(text))
    widget.close()
    qInstallMessageHandler(previous)
    assert not complaints
