"""Folders and editions made up for a test."""


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def column(table, name):
    return [str(row[name]) for row in table]


def tei(body, header="<title>header</title>", front=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text>{front}<body>{body}</body></text></TEI>"
    )
