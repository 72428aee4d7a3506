import pytest

from scripts.check_release import changes
from start import refusal


@pytest.mark.parametrize(
    ("version", "system", "command"),
    [
        ((3, 14), "win32", "py -3.12 start.py"),
        ((3, 14), "darwin", "python3.12 start.py"),
        ((3, 14), "linux", "python3.12 start.py"),
        ((3, 10), "linux", "python3.12 start.py"),
    ],
)
def test_a_python_without_a_wheel_is_refused(version, system, command):
    assert command in refusal(version, system)
    assert not refusal((3, 12), system)
    assert refusal((3, 12), system, is_standard=False)


def test_the_release_check_sees_a_changed_package():
    before = {"chardet": "5.2.0", "numpy": "2.1.3"}
    assert changes(before, before | {"lxml": "6"}) == []
    assert changes(before, before | {"chardet": "7.8.0"}) == ["chardet 5.2.0 → 7.8.0"]
