"""Converts Python results to the values that JSON has for them."""

import datetime
import json


def to_json_value(value):
    """Return `value` with lists for tuples, and ISO 8601 strings for dates and date-times."""
    return json.loads(json.dumps(value, default=format_date))


def format_date(value):
    assert isinstance(value, datetime.date), value
    return value.isoformat()
