"""The result in words, above the plots."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget


def plain_label(text: str = "") -> QLabel:
    """Wraps, and never reads users' text as HTML."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.PlainText)
    label.setTextInteractionFlags(Qt.TextSelectableByMouse)
    label.setMinimumWidth(1)
    return label


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.detail, self.remarks = (plain_label() for _ in range(3))
        font = self.headline.font()
        font.setBold(True)
        self.headline.setFont(font)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(3)
        for label in (self.headline, self.detail, self.remarks):
            layout.addWidget(label)
        self.setSizePolicy(QSizePolicy.Preferred, QSizePolicy.Preferred)

    def show_text(self, headline: str, detail: str, remarks: list[str]) -> None:
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.remarks.setText("\n".join(f"• {remark}" for remark in remarks))
        self.detail.setVisible(bool(detail))
        self.remarks.setVisible(bool(remarks))
