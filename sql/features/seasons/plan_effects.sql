-- One row per item: what each known column does to the logarithm of its demand, for each unit away from its mean.
select unnest(plans, recursive := true) from effect_fits
