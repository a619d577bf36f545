"""How a file was read, kept with its table so that another can be read alike."""

from dataclasses import asdict, dataclass, field
from typing import Self

import pandas as pd

_KEY = "mlsteps.read_table"
_FORMAT = 1


@dataclass
class Conventions:
    """What the arguments or the cells of a file settled, and its dtypes do not show."""

    sep: str | None = None
    decimal: str | None = None
    missing: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    merge_labels: bool = False
    #: The columns in which NA is a label.
    regions: list[str] = field(default_factory=list)
    #: By column, "dmy" or the like, and "%" or the currency.
    date_orders: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    #: If a model uses only these columns, a doubt about another leaves it as written.
    needed: list[str] | None = None

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """Those of a table. One that ``read_table`` did not make has the defaults."""
        stored = dict(table.attrs.get(_KEY, {}))
        if stored.pop("format", _FORMAT) != _FORMAT:
            raise ValueError("like was read by a newer mlsteps. Read its file again.")
        return cls(**stored)

    def attach(self, table: pd.DataFrame) -> None:
        # pandas carries attrs through slicing, dropping and pickling.
        table.attrs[_KEY] = {"format": _FORMAT, **asdict(self)}
