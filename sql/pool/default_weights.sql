-- One row per model: its weight before any validation. The smaller the pool, the more the plain recent rule gets.
with pool as (
    select 150 / (150 + coalesce(max(size), 0)) as scarcity from pool_models
),

defaults (model, weight) as (
    values ('lightgbm', 0.35), ('network', 0.45), ('own_model', {{ 0.2 if own_models else 0.0 }})
)

select model, (1 - scarcity) * weight / (select sum(weight::decimal(9, 6)) from defaults) as weight
from defaults
cross join pool
union all
select 'recent' as model, scarcity as weight from pool
