"""A widget whose input is a table of texts, with a choice of text column."""

from Orange.data import Table
from Orange.widgets.widget import Input

from ...tables.documents import text_columns
from .base import JobWidget
from .form import AUTOMATIC, Form
from .settings import saved


class TextWidget(JobWidget, openclass=True):  # type: ignore[call-arg]
    """Subclasses place the choice with `add_text_control`."""

    idle_text = "Connect texts, such as from Text Folder or Corpus."

    class Inputs:
        data = Input("Texts", Table)

    text_column = saved(AUTOMATIC)

    def add_text_control(self, form: Form) -> None:
        self.text_choice = form.choice("Text:", "text_column")
        self.use_table(None)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.use_table(data)

    def other_texts(self) -> dict[str, str]:
        """Texts to offer that are not columns, by key."""
        return {}

    def use_table(self, data: Table | None) -> None:
        self.data = data
        first = {AUTOMATIC: "Automatic", **self.other_texts()}
        self.text_choice.offer_columns(first, [] if data is None else text_columns(data))
