-- One row per command. A backfill does not count as good, since it changes nothing that a dashboard shows.
with good as (
    from csrl_store.runs where is_current
),

since as (
    select runs.*, count(*) filter (where not runs.is_current) over (partition by runs.command) as failures
    from csrl_store.runs as runs
    left join good on good.command = runs.command
    where runs.run_id >= coalesce(good.run_id, 0)
        and (runs.is_current or runs.status in ('failed', 'interrupted'))
        -- Only its failures are recorded, so it would never be seen to recover.
        and runs.command <> 'publish'
)

select
    since.run_id, since.command, since.status, since.finished_at, since.error, since.failures,
    good.run_id as last_good_run_id, good.finished_at as last_good_at, good.origin as last_good_origin
from since
left join good on good.command = since.command
where since.run_id in (select max(run_id) from since group by command)
