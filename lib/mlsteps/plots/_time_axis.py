"""Label an axis with dates, though the points on it are days on a timeline."""

from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, get_epoch

from mlsteps.tables import Column, Timeline


def on_axis(column: Column, axis: Axis) -> Column:
    """Label ``axis`` for a column of dates, and return it in the axis's units."""
    if not column.timeline:
        return column
    return replace(column, timeline=label_times(axis, column.timeline))


def label_times(axis: Axis, timeline: Timeline) -> Timeline:
    """Returns the timeline on which to count the days of the axis's points."""
    zone = getattr(timeline.origin, "tz", None)
    locator: Any = AutoDateLocator(zone, minticks=2, maxticks=5)
    axis.set_major_locator(locator)
    if isinstance(timeline.origin, pd.Timedelta):  # matplotlib has no times of day.
        axis.set_major_formatter(
            lambda x, _: timeline.label(x).removesuffix(":00").replace(" ", "\n")
        )
        return timeline
    formatter = _DateFormatter(locator, zone)  # type: ignore[no-untyped-call]
    axis.set_major_formatter(formatter)
    # Counted from matplotlib's own epoch, a date that the user adds lands right.
    epoch = pd.Timestamp(get_epoch(), tz="UTC").tz_convert(zone)
    return replace(timeline, origin=epoch.as_unit("us"))


class _DateFormatter(ConciseDateFormatter):
    """matplotlib notes the last tick's month: "15, 22, Jan" would get "2021-Jan"."""

    def format_ticks(self, values: list[float]) -> list[str]:
        labels = super().format_ticks(values[::-1])  # type: ignore[no-untyped-call]
        return list(labels[::-1])
