-- One row: how many periods the user's own quantities cover, and the least distance between two of them.
with gaps as (
    select t - lag(t) over (order by t) as gap
    from (select distinct t from incumbent_dates)
)

select count(*) as periods, min(gap) as least_gap
from gaps
