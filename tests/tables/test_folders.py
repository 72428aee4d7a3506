import pytest

from orangecontrib.doclength import InputError, methods_paragraph, read_folder
from orangecontrib.doclength.core import limits
from orangecontrib.doclength.core.reading.folder import load_folder
from tests.support.folders import column, tei, write


def test_subfolders_formats_and_files_left_out(tmp_path):
    files = {
        "b/Two.TXT": "two",
        "a/one.xml": "<p>one</p>",
        "a/x/three.HTML": "<p>three",
        "z.txt": "z",
    }
    ignored = {".hidden.txt": "x", "Thumbs.db": "x", "__MACOSX/b.txt": "x", ".git/c.txt": "x"}
    bad = {"bad.xml": "<p>", "c.pdf": "x", "d.png": "x", "e.txt": " ", "f.txt": bytes(range(256))}
    with pytest.warns(UserWarning) as warned:
        table = read_folder(write(tmp_path, files | ignored | bad))
    assert column(table, "name") == ["one", "three", "Two", "z"]
    assert column(table, "content") == ["one", "three", "two", "z"]
    assert column(table, "category") == ["a", "a/x", "b", "?"]
    assert table.domain.class_var.name == "category"
    messages = [str(warning.message) for warning in warned]
    assert [message.split()[0] for message in messages] == sorted(bad)
    assert "Import Documents" in messages[1]


def test_links_do_not_lead_out_of_the_folder(tmp_path):
    write(tmp_path, {"private.txt": "private", "texts/a.txt": "a"})
    (tmp_path / "texts" / "b.txt").symlink_to(tmp_path / "private.txt")
    (tmp_path / "texts" / "loop").symlink_to(tmp_path / "texts")
    folder = load_folder(tmp_path / "texts")
    assert folder.files.texts == ["a"]
    assert [remark.path for remark in folder.left_out] == ["b.txt", "loop"]


def test_limits(tmp_path, monkeypatch):
    write(tmp_path, {"a.txt": "a", "big.xml": "<a/>"})
    with open(tmp_path / "big.xml", "ab") as file:
        file.truncate(300_000_000)
    assert "over the limit" in load_folder(tmp_path).left_out[0].message
    monkeypatch.setattr(limits, "MAX_FOLDER_FILES", 1)
    with pytest.raises(InputError, match="subfolder"):
        load_folder(tmp_path)
    with pytest.raises(InputError, match="no folder"):
        load_folder(tmp_path / "missing")


def test_catalogues_are_not_documents(tmp_path):
    files = {
        "work.xml": "<work>words</work>",
        "README.md": "About",
        "__cts__.xml": "<a>Title</a>",
        "list.xml": '<ti:work xmlns:ti="http://chs.harvard.edu/xmlns/cts">Title</ti:work>',
        "shelf.xml": "<catalog><book>Title</book></catalog>",
    }
    with pytest.warns(UserWarning, match="Catalogues.*README.md"):
        assert column(read_folder(write(tmp_path, files)), "name") == ["work"]


def test_parts_and_their_shares_of_the_letters(tmp_path):
    play = tei("<head>a</head><speaker>bb.</speaker><l>ccc<note>dddd 1 2</note></l>")
    write(tmp_path, {"play.xml": play, "plain.txt": "e" * 10})
    assert [tuple(size) for size in load_folder(tmp_path).parts] == [
        ("headings", True, 1, 0.05),
        ("speakers", False, 1, 0.1),
        ("notes", False, 1, 0.2),
    ]
    with pytest.warns(UserWarning, match=r"25% of the letters: notes \(20%\), headings \(5%\)"):
        table = read_folder(tmp_path, include=["speakers"], exclude=["headings"])
    assert column(table, "content")[1].split() == ["bb.", "ccc"]
    assert "We kept speakers' names (10%)." in methods_paragraph(table)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include": "stage"}, "as a list"),
        ({"include": ["prefaces"]}, "'front'"),
        ({"include": ["notes"], "exclude": ["notes"]}, "both"),
        ({"level": "dipl"}, "'diplomatic'"),
        ({"class_column": "author"}, "no categorical column"),
    ],
)
def test_bad_options(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        read_folder(write(tmp_path, {"a.txt": "a"}), **options)


def test_the_level_is_chosen_and_recorded(tmp_path):
    write(tmp_path, {"a.xml": tei("<choice><orig>vp</orig><reg>up</reg></choice>")})
    table = read_folder(tmp_path, level="normalized")
    assert column(table, "content") == ["up"]
    assert "normalized level" in methods_paragraph(table)


def test_headers_give_metadata_and_a_class(tmp_path):
    header = (
        "<fileDesc><titleStmt><title>{}</title><author>{}</author></titleStmt></fileDesc>"
        "<creation><date when='{}'/></creation>"
    )
    works = [("One", "Lee", 1601), ("Three", "Orr", 1603), ("Two", "Lee", 1602)]
    table = read_folder(
        write(tmp_path, {f"{w[0]}.xml": tei("a", header.format(*w)) for w in works})
    )
    assert column(table, table.domain.class_var) == ["Lee", "Orr", "Lee"]
    assert column(table, "title") == ["One", "Three", "Two"]
    assert table.get_column("date").tolist() == [1601, 1603, 1602]


SHEET = "file,checked,period,author\na,y,old,P\nb,y,new,P\nc,n,old,Q\nd,n,new,\n"


@pytest.mark.parametrize(
    ("names", "sheet", "groups"),
    [
        ("x/a x/b y/c y/d", SHEET, "x x y y"),
        ("a b c d", SHEET, "P P Q ?"),
        ("all/a all/b all/c all/d", SHEET, "P P Q ?"),
        ("w/a x/b y/c z/d", SHEET, "P P Q ?"),
        ("a b c d", "file,same,shelf\na,s,1a\nb,s,1a\nc,s,2b\nd,s,2b", "1a 1a 2b 2b"),
        ("a b c d", "file,group\na,1\nb,1\nc,2\nd,2", "1 1 2 2"),
        ("a b c d", "file,hand\na,P\nb,P\nc,Q\nd,N/A", "P P Q ?"),
        ("001 002 010", "id,hand\n1,P\n2,P\n10,Q", "P P Q"),
        ("01 02 03", "no,id,hand\n1,03,P\n2,02,P\n3,01,Q", "Q P P"),
        ("A_x A_y B_x", "", "A A B"),
        ("lee_a lee_b orr_a orr_b what who", "", "lee lee orr orr ? ?"),
        ("lee_a Lee_b orr_c_d zine", "", "lee lee orr ?"),
        ("Lee_Mill Orr_Weir", "", "Lee Orr"),
        ("primary_set/L_a primary_set/O_b secondary_set/L_c", "", "L O L"),
        ("the_mill the_weir a_wheel", "", ""),
        ("old_mill new_weir", "", ""),
        ("text_1 text_2", "", ""),
        ("1_a 1_b 2_c", "", ""),
    ],
)
def test_the_class_is_the_obvious_grouping(tmp_path, names, sheet, groups):
    write(tmp_path, {f"{name}.txt": "a" for name in names.split()})
    table = read_folder(write(tmp_path, {"index.csv": sheet} if sheet else {}))
    found = column(table, table.domain.class_var) if table.domain.class_var else []
    assert found == groups.split()
    assert read_folder(tmp_path, class_column=False).domain.class_var is None
