"""Columns as numbers, however File has typed them."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable, Variable

from ..core.matrices import Matrix, as_matrix, dense


def holds_numbers(variable: Variable) -> bool:
    """File types a column of only 0 and 1, or 1 and 2, as categorical."""
    if isinstance(variable, DiscreteVariable):
        return all(value.removesuffix(".0").isdecimal() for value in variable.values)
    return is_plain_number(variable)


def is_plain_number(variable: Variable) -> bool:
    return isinstance(variable, ContinuousVariable) and not isinstance(variable, TimeVariable)


def read_numbers(data: Table, variables: list[Variable]) -> Matrix:
    """The given columns as numbers, computed where `data` does not have them."""
    if variables != list(data.domain.attributes):
        variables = [_namesake(data, variable) for variable in variables]
        data = Table.from_table(Domain(variables), data)
    values = as_matrix(data.X)
    coded = [index for index, variable in enumerate(variables) if not is_plain_number(variable)]
    if coded:
        values = dense(values).copy()
        for index in coded:
            numbers = np.array([*variables[index].values, np.nan], float)
            values[:, index] = numbers[np.nan_to_num(values[:, index], nan=-1).astype(int)]
    return values


def _namesake(data: Table, variable: Variable) -> Variable:
    """Two files may type one column of counts differently."""
    if variable.compute_value is None and variable.name in data.domain:
        other = data.domain[variable.name]
        if other.compute_value is None and holds_numbers(other):
            return other
    return variable
