"""Label an axis with dates, though the points on it are days on a timeline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, get_epoch, num2date
from matplotlib.ticker import FuncFormatter, Locator

from mlsteps.tables import Column, Timeline


def on_axis(column: Column, axis: Axis) -> Column:
    """Label ``axis`` for a column of dates, and return it in the axis's units."""
    if not column.timeline:
        return column
    return replace(column, timeline=label_times(axis, column.timeline))


def label_times(axis: Axis, timeline: Timeline) -> Timeline:
    if isinstance(timeline.origin, pd.Timestamp):
        # Counted from matplotlib's own epoch, a date that the user adds lands right.
        epoch = pd.Timestamp(get_epoch(), tz="UTC").tz_convert(timeline.origin.tz)
        timeline = replace(timeline, origin=epoch.as_unit("us"))
    axis.set_major_locator(_CalendarLocator(timeline))
    axis.set_major_formatter(
        FuncFormatter(lambda days, _: timeline.label(days).replace(" ", "\n"))
    )
    return timeline


class _CalendarLocator(Locator):
    """Puts ticks on round dates and hours, and few enough for whole dates to fit."""

    def __init__(self, timeline: Timeline) -> None:
        self.origin = timeline.origin
        if isinstance(self.origin, pd.Timedelta):
            self.origin = pd.Timestamp(0)  # Any midnight serves for times of day.
        if self.origin.tz is None:
            self.origin = self.origin.tz_localize("UTC")

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        return self.tick_values(*sorted(self.axis.get_view_interval()))

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        day, zone = pd.Timedelta(days=1), self.origin.tz
        ends = [(self.origin + x * day).round("us") for x in (vmin, vmax)]
        locator: Any = AutoDateLocator(zone, 2, 5)
        ticks = num2date(locator.tick_values(*ends), zone)
        return [(tick - self.origin) / day for tick in ticks]
