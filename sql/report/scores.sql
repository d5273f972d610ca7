-- One row per kind, the backtest first: the saving against the baseline, and the service level against the aim.
select
    kind,
    sum(periods)::bigint as periods,
    min(first_date) as first_date,
    max(last_date) as last_date,
    sum(cost order by item) as cost,
    sum(overstock_saving order by item) as overstock_saving,
    sum(shortage_saving order by item) as shortage_saving,
    sum(covered) / sum(periods) as achieved,
    sum(intended * periods order by item) / sum(periods) filter (intended is not null) as intended,
    bool_and(is_baseline) as is_baseline
from item_scores
group by kind
order by kind
