"""The sections that govern a scheduled job."""

from csrl_duck.config.section import Section


class Refresh(Section):
    max_age_days: int = 28
    """`--refresh` refits models whose origin is more than this many days before the new one."""


class Operations(Section):
    """The sections above, under their names in csrl.toml."""

    refresh: Refresh = Refresh()
