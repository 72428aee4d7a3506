"""Checks and row arithmetic that work alike on dense and sparse count matrices."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy.sparse as sp

from .errors import InputError, LimitError
from .limits import MAX_DENSE_CELLS

Matrix = Any  # a two-dimensional NumPy array, or a SciPy CSR matrix

Part = TypeVar("Part")

_BLOCK_CELLS = 100_000
# Several passes over a block this small read it from memory only once.
_CACHED_CELLS = 32_000
_THREADED_CELLS = 2_000_000
# Orange saves six significant digits.
SAVED_PRECISION = 2e-5


class Survey(NamedTuple):
    row_sums: np.ndarray
    missing: bool
    negative: bool
    whole: bool


def as_matrix(values: Any) -> Matrix:
    if hasattr(values, "domain"):
        raise InputError(
            "This takes a matrix. For an Orange table, use a preprocessor such as "
            "LengthNormalizer or SampleSizeThreshold, which reads its lengths."
        )
    if sp.issparse(values):
        matrix = values if isinstance(values, sp.csr_matrix) else sp.csr_matrix(values)
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        return matrix.astype(float, copy=False)
    try:
        matrix = np.asarray(values, float)
    except (TypeError, ValueError):
        raise InputError("The matrix must hold numbers, in rows of one size.") from None
    if matrix.ndim != 2:
        raise InputError("The matrix needs two dimensions, a row for each document.")
    return matrix


def dense(matrix: Matrix) -> np.ndarray:
    if not sp.issparse(matrix):
        return matrix
    require_dense_size(*matrix.shape)
    return matrix.toarray()


def require_dense_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_DENSE_CELLS:
        raise LimitError(
            f"This needs a full table of {rows:,} × {columns:,} values, over the limit "
            f"of {MAX_DENSE_CELLS:,}. Keep fewer columns, or choose a smaller n."
        )


def row_blocks(matrix: Matrix, cells: int = _BLOCK_CELLS) -> Iterator[slice]:
    """Runs of rows that hold about `cells` values."""
    rows = matrix.shape[0]
    step = max(1, cells * rows // max(1, matrix.size))
    return (slice(start, start + step) for start in range(0, rows, step))


def _by_halves(work: Callable[[slice], Part], array: np.ndarray) -> list[Part]:
    """Passes over a large array are limited by one core's speed, so two share them."""
    if array.size < _THREADED_CELLS:
        return [work(slice(None))]
    middle = len(array) // 2
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(work, slice(middle, None))
        return [work(slice(middle)), second.result()]


def survey(matrix: Matrix) -> Survey:
    values = matrix.data[:, None] if sp.issparse(matrix) else matrix
    if values.flags.f_contiguous and values.shape[1] > 1:
        values = values.T
    is_by_rows = values is matrix
    sums = np.empty(len(values)) if is_by_rows else row_sums(matrix)

    def inspect(half: slice) -> tuple[bool, bool]:
        negative, whole = False, True
        for rows in row_blocks(values[half], _CACHED_CELLS):
            block = values[half][rows]
            negative = negative or bool(block.min(initial=0) < 0)
            whole = whole and bool((np.rint(block) == block).all())
            if is_by_rows:
                sums[half][rows] = np.einsum("ij->i", block)
        return negative, whole

    negative, whole = zip(*_by_halves(inspect, values), strict=True)
    return Survey(sums, not np.isfinite(sums).all(), any(negative), all(whole))


def checked_lengths(matrix: Matrix, lengths: Any, *, whole: bool) -> np.ndarray:
    """The documents' lengths, once the matrix is known to hold frequencies."""
    found = survey(matrix)
    if found.missing:
        raise InputError("The counts have missing values. Use 0 for “never occurs”.")
    if found.negative:
        raise InputError("The counts have negative values, so they are not counts.")
    if whole and not found.whole:
        raise InputError("This needs whole counts. Use them before normalizing.")
    if lengths is None:
        return found.row_sums
    lengths = np.asarray(lengths, float)
    if lengths.shape != found.row_sums.shape or not np.isfinite(lengths).all():
        raise InputError("Give one length for each document, none of them missing.")
    if exceeds(found.row_sums, lengths).any():
        raise InputError("A document's counts add up to more than its length.")
    return lengths


def exceeds(sums: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return sums > lengths * (1 + SAVED_PRECISION)


def row_sums(matrix: Matrix) -> np.ndarray:
    if sp.issparse(matrix):
        return np.asarray(matrix @ np.ones(matrix.shape[1]))
    # Not a product: its library's threads would spin on, and slow the next pass.
    return np.concatenate(_by_halves(lambda rows: np.einsum("ij->i", matrix[rows]), matrix))


def column_sums(matrix: Matrix) -> np.ndarray:
    return np.asarray(np.ones(matrix.shape[0]) @ matrix)


def add_rows(values: Matrix, codes: np.ndarray, size: int | None = None) -> Matrix:
    """For each code below `size`, the sum of the rows that have it; -1 goes into none."""
    rows = np.flatnonzero(codes >= 0)
    shape = codes.max(initial=-1) + 1 if size is None else size, len(codes)
    return sp.csr_matrix((np.ones(len(rows)), (codes[rows], rows)), shape) @ values


def row_norms(matrix: Matrix) -> np.ndarray:
    if sp.issparse(matrix):
        return np.sqrt(row_sums(each_value(matrix, np.square)))
    squares = _by_halves(lambda rows: np.einsum("ij,ij->i", matrix[rows], matrix[rows]), matrix)
    return np.sqrt(np.concatenate(squares))


def each_value(matrix: Matrix, function: np.ufunc) -> Matrix:
    """Applies a function that leaves zero as zero."""
    if sp.issparse(matrix):
        return _with_data(matrix, function(matrix.data))
    return function(matrix)


def each_row(matrix: Matrix, function: np.ufunc, operands: np.ndarray) -> Matrix:
    """Multiplies or divides each row by its own number."""
    if sp.issparse(matrix):
        repeated = operands.repeat(np.diff(matrix.indptr))
        return _with_data(matrix, function(matrix.data, repeated, out=repeated))
    result = np.empty_like(matrix, float)
    _by_halves(lambda rows: function(matrix[rows], operands[rows, None], out=result[rows]), matrix)
    return result


def divide_rows(matrix: Matrix, divisors: np.ndarray) -> Matrix:
    """A divisor of zero belongs to a row of zeros, which stays as it is."""
    return each_row(matrix, np.divide, np.where(divisors == 0, 1.0, divisors))


def most_frequent(matrix: Matrix) -> np.ndarray:
    """The columns that occur at all, by falling total; ties keep their order."""
    totals = column_sums(matrix)
    return np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]


def _with_data(matrix: sp.csr_matrix, data: np.ndarray) -> sp.csr_matrix:
    structure = matrix.indices.copy(), matrix.indptr.copy()
    return sp.csr_matrix((data, *structure), matrix.shape)
