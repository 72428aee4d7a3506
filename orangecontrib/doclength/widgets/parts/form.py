"""Labelled controls bound to settings. Choices are saved by key, never by wording."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QRadioButton,
    QSpinBox,
    QWidget,
)
from Orange.data import Variable
from Orange.widgets import gui

from .banner import fold_button
from .listing import tooltip

AUTOMATIC = ""
# No column can have this name, as Orange strips the spaces off names that it reads.
NO_COLUMN = " none"


class Choice(QComboBox):
    """A saved key that is not on offer stays saved, and the first choice stands in."""

    def __init__(self, master: Any, setting: str, callback: Callable[[], None]) -> None:
        super().__init__(minimumContentsLength=14)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self._master, self._setting, self._callback = master, setting, callback
        self.activated.connect(self._activated)
        master.connect_control(setting, self._select)
        setattr(master.controls, setting, self)

    def offer(self, choices: Mapping[str, str]) -> None:
        self.clear()
        for key, text in choices.items():
            self.addItem(text, key)
        self._select(getattr(self._master, self._setting))

    def offer_columns(self, first: Mapping[str, str], variables: Sequence[Variable]) -> None:
        self.offer({**first, **{variable.name: variable.name for variable in variables}})

    def _select(self, key: str) -> None:
        self.setCurrentIndex(max(0, self.findData(key)))

    def _activated(self, index: int) -> None:
        setattr(self._master, self._setting, self.itemData(index))
        self._callback()


class Form:
    """A box of controls. Those for experts are `folded` away behind their title."""

    def __init__(
        self,
        master: Any,
        title: str,
        callback: Callable[[], None] | None = None,
        *,
        folded: bool = False,
    ) -> None:
        self._master, self._callback = master, callback or master.refresh
        self.layout = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        self.box = gui.widgetBox(None, True if folded else title, orientation=self.layout)
        if folded:
            self.fold = fold_button(title, self.box)
            master.controlArea.layout().addWidget(self.fold)
        master.controlArea.layout().addWidget(self.box)

    def unfold(self) -> None:
        self.fold.setChecked(True)

    def add(self, label: str, control: QWidget, tip: str = "") -> Any:
        if tip:
            control.setToolTip(tooltip(tip))
        self.layout.addRow(*([label] if label else []), control)
        return control

    def choice(
        self, label: str, setting: str, choices: Mapping[str, str] | None = None, tip: str = ""
    ) -> Choice:
        control = Choice(self._master, setting, self._callback)
        if choices:
            control.offer(choices)
            control.setSizeAdjustPolicy(QComboBox.AdjustToContents)
        return self.add(label, control, tip)

    def check(self, label: str, setting: str, tip: str = "") -> Any:
        control = gui.checkBox(None, self._master, setting, label, callback=self._callback)
        return self.add("", control, tip)

    def radios(
        self, setting: str, choices: Mapping[str, tuple[str, str]]
    ) -> dict[str, QRadioButton]:
        """`choices` gives each key's label and tooltip. Several forms can share a setting."""
        buttons = vars(self._master.controls).setdefault(setting, {})
        if buttons:
            group = next(iter(buttons.values())).group()
        else:
            group = QButtonGroup(self._master)
            self._master.connect_control(setting, lambda key: buttons[key].setChecked(True))
        for key, (label, tip) in choices.items():
            button = buttons[key] = self.add("", QRadioButton(label), tip)
            group.addButton(button)
            button.setChecked(key == getattr(self._master, setting))
            button.toggled.connect(lambda on, key=key: self._set(setting, key) if on else None)
        return buttons

    def _set(self, setting: str, value: object) -> None:
        if value != getattr(self._master, setting):
            setattr(self._master, setting, value)
            self._callback()

    def number(
        self,
        label: str,
        setting: str,
        bounds: tuple[float, float],
        tip: str = "",
        control: QDoubleSpinBox | None = None,
        **properties: Any,
    ) -> Any:
        """Whole numbers, unless `decimals` is given."""
        spin = control or (QDoubleSpinBox() if "decimals" in properties else QSpinBox())
        spin.pyqtConfigure(
            keyboardTracking=False, alignment=Qt.AlignRight, showGroupSeparator=True, **properties
        )
        spin.setRange(*bounds)
        spin.setValue(getattr(self._master, setting))
        spin.valueChanged.connect(lambda value: self._set(setting, value))
        self._master.connect_control(setting, spin.setValue)
        setattr(self._master.controls, setting, spin)
        return self.add(label, spin, tip)

    def show_row(self, control: QWidget, shown: bool) -> None:
        control.setVisible(shown)
        if label := self.layout.labelForField(control):
            label.setVisible(shown)
