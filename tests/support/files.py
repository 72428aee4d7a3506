"""Tables through Orange's own writers and readers."""

from Orange.data import Table
from Orange.data.io import FileFormat


def reopened(table, path, annotations=True):
    FileFormat.writers[path.suffix].write(str(path), table, annotations)
    return Table.from_file(str(path))
