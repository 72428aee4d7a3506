"""The result in words, above the plots: the answer, the next step, and the rest on a click."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)


def plain_label(text: str = "") -> QLabel:
    """Wraps, and never reads users' text as HTML."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.PlainText)
    label.setTextInteractionFlags(Qt.TextSelectableByMouse)
    label.setMinimumWidth(1)
    return label


def fold_button(text: str, content: QWidget) -> QToolButton:
    """Shows and hides `content`, which starts hidden."""
    button = QToolButton(text=text, checkable=True, autoRaise=True, arrowType=Qt.RightArrow)
    button.setToolButtonStyle(Qt.ToolButtonTextBesideIcon)
    button.setIconSize(button.iconSize() * 0.6)
    button.toggled.connect(lambda on: button.setArrowType(Qt.DownArrow if on else Qt.RightArrow))
    button.toggled.connect(content.setVisible)
    content.hide()
    return button


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.next_step, self.warnings = (plain_label() for _ in range(3))
        font = self.headline.font()
        font.setBold(True)
        self.headline.setFont(font)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFixedHeight(9 * self.fontMetrics().lineSpacing())
        self.fold = fold_button("Details", self.details)
        top = QHBoxLayout()
        top.addWidget(self.headline, 1)
        top.addWidget(self.fold, 0, Qt.AlignTop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(3)
        layout.addLayout(top)
        for part in (self.next_step, self.warnings, self.details):
            layout.addWidget(part)
        self.setSizePolicy(QSizePolicy.Preferred, QSizePolicy.Preferred)

    def show_text(
        self, headline: str, next_step: str, warnings: list[str], details: list[str]
    ) -> None:
        self.headline.setText(headline)
        self.next_step.setText(next_step)
        self.warnings.setText("\n".join(f"⚠ {warning}" for warning in warnings))
        self.details.setPlainText("\n\n".join(filter(None, details)))
        self.next_step.setVisible(bool(next_step))
        self.warnings.setVisible(bool(warnings))
        self.fold.setEnabled(any(details))
