-- One row per policy and setting that has been tried: its totals.
select * exclude (name) replace (name as policy) from trial_totals
