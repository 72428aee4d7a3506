"""The markers of a table's groups, as a table and in words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, Variable

from ..core.errors import InputError
from ..core.markers.chance import FALSE_DISCOVERY_RATE
from ..core.markers.ranking import FEWEST_DOCUMENTS, Markers, find_markers
from ..core.phrases import counted, listed
from ..core.progress import Progress, no_progress
from .building import meta_array, number_column, rebuilt
from .documents import categories
from .evidence import Evidence, gather_evidence
from .frequencies import script_frequencies
from .grouping import (
    Grouping,
    find_column,
    first_class,
    is_cluster_column,
    is_found_in_data,
    last_clusters,
)
from .methods import Source, with_step
from .model.labels import role_of
from .notes import warn_of

RATES_PER = 1000
NO_CLUSTER = "No cluster"


def automatic_groups(data: Table) -> Variable | None:
    """The latest clusters, or else the class, or else the only column of groups."""
    own = [variable for variable in categories(data) if role_of(variable) is None]
    return last_clusters(data) or first_class(data) or (own[0] if len(own) == 1 else None)


@dataclass(frozen=True, eq=False)
class Marking:
    evidence: Evidence
    variable: Variable
    grouping: Grouping  # without the documents that were not compared
    markers: Markers
    only: int | None  # the one group that was asked about

    @property
    def is_tested(self) -> bool:
        return self.markers.q_values is not None

    @cached_property
    def features(self) -> np.ndarray:
        return np.array(self.evidence.source.feature_names, object)[self.markers.columns]

    @cached_property
    def keys(self) -> list[tuple[str, str]]:
        """Each marker's group and feature, which find it again in a later run."""
        return list(zip(self.group_names(self.markers.groups), self.features, strict=True))

    def places_of(self, keys: list[tuple[str, str]]) -> list[int]:
        """Where those markers stand; if none does, the first marker."""
        place_of = {key: place for place, key in enumerate(self.keys)}
        return [place_of[key] for key in keys if key in place_of] or list(range(len(self.keys))[:1])

    def group_names(self, codes: np.ndarray) -> np.ndarray:
        return np.array([*self.grouping.names, ""], object)[codes]

    @cached_property
    def asked_about(self) -> np.ndarray:
        """The groups that were compared, and whose markers are listed."""
        compared = np.flatnonzero(self.markers.compared)
        return compared if self.only is None else np.array([self.only])

    def warnings(self) -> list[str]:
        markers, warnings = self.markers, []
        alone = np.flatnonzero((markers.sizes > 0) & ~markers.compared)
        if len(alone) and self.only is None:
            names = listed(self.group_names(alone).tolist())
            warnings.append(f"One text alone cannot show a marker, so none is sought for {names}.")
        codes = self.grouping.codes
        units = self.evidence.sources * (len(self.grouping.names) + 1) + codes
        _, unit, members = np.unique(units, return_inverse=True, return_counts=True)
        copies = np.flatnonzero(self.evidence.copies & (codes >= 0) & (members[unit] > 1))
        if len(copies):
            warnings.append(
                "Documents that share much text count as one: "
                f"{self.evidence.source.names.listed(copies)}."
            )
        return warnings

    def notes(self) -> list[str]:
        source = self.evidence.source
        lacking = np.flatnonzero(Grouping.of(source.table, self.variable).codes < 0)
        if not len(lacking) or is_cluster_column(self.variable):
            return []
        return [f"Left out, with no “{self.variable.name}”: {source.names.listed(lacking)}."]

    def sentence(self) -> str:
        source, sizes = self.evidence.source, self.markers.sizes
        groups = listed(self.group_names(np.flatnonzero(sizes)).tolist(), 5)
        units = counted(int(sizes.sum()), "document")
        if sizes.sum() < ((self.grouping.codes >= 0) & (source.lengths > 0)).sum():
            units = f"{counted(int(sizes.sum()), 'text')} (pooling excerpts and copies of each)"
        compared = (
            f"We compared the groups of “{self.variable.name}” ({groups}) on the "
            f"{self.markers.features:,} kinds of {source.unit} found in at least "
            f"{FEWEST_DOCUMENTS} of {units}, weighing each by its length"
        )
        listing = "" if self.only is None else f" for “{self.grouping.names[self.only]}”"
        found = counted(len(self.markers), "marker") + listing
        if not self.is_tested:
            return f"{compared}, and described the strongest {found}, with no test of significance."
        return (
            f"{compared}. A permutation test, at a false discovery rate of "
            f"{FALSE_DISCOVERY_RATE:.0%} (Benjamini and Hochberg 1995), gave {found}."
        )


def mark_groups(
    evidence: Evidence,
    variable: Variable | None,
    *,
    group: str | None = None,
    against: str | None = None,
    test: bool | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Marking:
    """The options are those of `group_markers`."""
    if variable is None:
        raise InputError(
            "Choose a column of groups. If there is none, sort the files into a folder for each "
            "group, or find clusters with Document Tree."
        )
    grouping = Grouping.of(evidence.source.table, variable)
    # What marks a branch is what sets it apart from all the rest. An anonymous text, though,
    # may belong to any group.
    if is_cluster_column(variable) and (grouping.codes < 0).any():
        codes = np.where(grouping.codes < 0, len(grouping.names), grouping.codes)
        grouping = Grouping([*grouping.names, NO_CLUSTER], codes)
    only = None if group is None else grouping.code_of(group)
    if against is not None:
        if group is None or group == against:
            raise InputError(f"Choose another group to compare with “{against}”.")
        chosen = np.isin(grouping.codes, [grouping.code_of(group), grouping.code_of(against)])
        grouping, only = grouping._replace(codes=np.where(chosen, grouping.codes, -1)), None
    markers = find_markers(
        evidence.counts,
        evidence.source.lengths,
        grouping.codes,
        evidence.sources,
        only=only,
        test=not is_found_in_data(evidence.source.table, variable) if test is None else test,
        seed=seed,
        progress=progress,
    )
    return Marking(evidence, variable, grouping, markers, only)


def markers_table(marking: Marking) -> Table:
    markers, unit = marking.markers, f"per {RATES_PER:,}"
    numbers = [
        number_column("Strength", np.abs(markers.strengths)),
        number_column(f"Inside {unit}", RATES_PER * markers.inside.rates),
        number_column(f"Outside {unit}", RATES_PER * markers.outside.rates),
        number_column("Documents inside", markers.inside.having, 0),
        number_column("Documents outside", markers.outside.having, 0),
    ]
    if markers.q_values is not None:
        numbers.append(number_column("q-value", markers.q_values))
    metas = [
        (DiscreteVariable("Group", marking.grouping.names), markers.groups.astype(float)),
        (StringVariable("Marker"), marking.features),
        (DiscreteVariable("Used", ("less", "more")), (markers.strengths > 0).astype(float)),
        number_column("Ratio", np.where(np.isinf(markers.ratios), np.nan, markers.ratios)),
        (StringVariable("Shared with"), marking.group_names(markers.shared_with)),
    ]
    table = Table.from_numpy(
        Domain([v for v, _ in numbers], metas=[v for v, _ in metas]),
        np.column_stack([values for _, values in numbers]),
        metas=meta_array(metas, len(markers)),
    )
    table.name = "Markers"
    cites: list[Source] = ["benjamini"] if marking.is_tested else []
    return with_step(table, marking.sentence(), after=marking.evidence.source.table, cites=cites)


def only_markers(marking: Marking, places: list[int]) -> Table:
    """The input with only the columns of some markers. Its lengths stay the full ones."""
    source = marking.evidence.source
    columns = list(dict.fromkeys(marking.markers.columns[places].tolist()))
    features = [source.variables[column] for column in columns], source.values[:, columns]
    table = source.recording(rebuilt(source.table, features=features), threshold=None)
    kept = listed([source.feature_names[column] for column in columns], 10)
    sentence = f"We kept only columns chosen for marking “{marking.variable.name}”: {kept}."
    return with_step(table, sentence, after=source.table)


def group_markers(
    table: Table,
    by: str | Variable | None = None,
    *,
    group: str | None = None,
    against: str | None = None,
    test: bool | None = None,
    seed: int = 0,
    length: str | None = None,
) -> Table:
    """The n-grams or words that each group uses more or less than the other documents.

    The result has a row for each marker that passes, strongest first within each group, with
    the metas `Group` and `Marker`. Of two groups, each lists only what it uses more.

    Args:
        table: Counts, or a table normalized from them.
        by: The column that gives the groups. By default the clusters, or else the class.
        group: List only this group's markers.
        against: Compare `group` with this one alone, and list the markers of both.
        test: Whether to keep only what passes at a false discovery rate of 5%, or to describe
            the strongest few and claim nothing. By default only clusters go untested.
        seed: For the shuffles of the test.
        length: The column of lengths, if not the recorded one.
    """
    source = script_frequencies(table, length)
    variable = automatic_groups(source.table) if by is None else find_column(source.table, by)
    marking = mark_groups(
        gather_evidence(source), variable, group=group, against=against, test=test, seed=seed
    )
    notes = marking.warnings() + marking.notes()
    if test is None and not marking.is_tested:
        notes.append("The groups were found in the data, so they are described and not tested.")
    if marking.is_tested and marking.markers.too_few_to_test:
        notes.append("There are too few documents to rule out chance. test=False describes them.")
    warn_of(notes)
    return markers_table(marking)
