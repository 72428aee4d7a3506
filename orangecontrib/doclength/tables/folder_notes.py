"""What the reader of a folder has to be told, on the canvas and in a script alike."""

from ..core.phrases import counted, listed
from ..core.reading.folder import Folder, Guess
from ..core.reading.listing import Remark
from ..core.reading.parts import PART_NAMES, READ_BY_DEFAULT
from ..core.reading.sizes import PartSize


def percent(share: float) -> str:
    """Never rounded to none or all."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def share_left_out(folder: Folder) -> float:
    return sum(size.share for size in folder.parts if not size.is_read)


def _named(sizes: list[PartSize]) -> str:
    largest_first = sorted(sizes, key=lambda size: -size.share)
    return ", ".join(f"{PART_NAMES[s.part]} ({percent(s.share)})" for s in largest_first)


def parts_note(folder: Folder) -> str:
    unread = [size for size in folder.parts if not size.is_read]
    if not unread:
        return ""
    return f"We left out {percent(share_left_out(folder))} of the letters: {_named(unread)}."


def catalogues_note(folder: Folder) -> str:
    if not folder.catalogues:
        return ""
    return f"Catalogues and read-me files are not texts: {listed(folder.catalogues)}."


def guess_remark(guess: Guess) -> Remark:
    return Remark(
        guess.path,
        f"Its encoding was guessed ({guess.encoding}). If {listed(guess.words)} "
        f"{'looks' if len(guess.words) == 1 else 'look'} wrong, name the encoding.",
    )


def guesses_warning(guesses: list[Guess]) -> str:
    """With words for each encoding, the rarest first: that is the likeliest to be wrong."""
    if len(guesses) < 2:
        return "".join(": ".join(guess_remark(guess)) for guess in guesses)
    by_encoding: dict[str, list[Guess]] = {}
    for guess in guesses:
        by_encoding.setdefault(guess.encoding, []).append(guess)
    examples = [
        f"{listed(same[0].words)} in {same[0].path}, as {encoding}"
        for encoding, same in sorted(by_encoding.items(), key=lambda item: len(item[1]))[:3]
    ]
    return (
        f"The encoding of {counted(len(guesses), 'file')} was guessed. If these words look "
        f"wrong, name the encoding: {'; '.join(examples)}."
    )


def methods_sentences(folder: Folder) -> str:
    level = f", at the {folder.selection.level} level" if folder.has_levels else ""
    sentences = [f"We read {counted(len(folder.files), 'text')} from “{folder.name}”{level}."]
    if note := parts_note(folder):
        sentences.append(note)
    if added := [s for s in folder.parts if s.is_read and s.part not in READ_BY_DEFAULT]:
        sentences.append(f"We kept {_named(added)}.")
    return " ".join(sentences)
