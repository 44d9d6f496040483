"""Builds `date` and `datetime` objects from the integers of a column."""

from datetime import UTC, date, datetime, timedelta
from itertools import repeat

from .._runtime.abi_constants import (
    COLUMN_DATE,
    COLUMN_HAS_MISSING,
    COLUMN_TYPE_MASK,
    COLUMN_UTC_DATETIME,
)
from .._runtime.reply import create_reply_error

_MISSING = -(1 << 63)
_EPOCH_ORDINAL = date(1970, 1, 1).toordinal()


def build_dates(integers: list[int], kind: int) -> list[date | None]:
    """Convert days or microseconds since 1970, according to the column's `kind`."""
    present = (
        [value for value in integers if value != _MISSING]
        if kind & COLUMN_HAS_MISSING
        else integers
    )
    column_type = kind & COLUMN_TYPE_MASK
    if column_type == COLUMN_DATE:
        dates = map(date.fromordinal, [days + _EPOCH_ORDINAL for days in present])
    else:
        epoch = datetime(1970, 1, 1, tzinfo=UTC if column_type == COLUMN_UTC_DATETIME else None)
        dates = map(epoch.__add__, map(timedelta, repeat(0), repeat(0), present))
    try:
        if len(present) == len(integers):
            return list(dates)
        return [None if value == _MISSING else next(dates) for value in integers]
    except (OverflowError, ValueError) as error:
        detail = f"expected dates in the years 1 to 9999; got {error}"
        raise create_reply_error("wh_columns", detail) from None
