-- One row per name, source above it, and number of steps between them: the units of that source for one of the name.
-- A name with no source has a row with none. It stops at the first step on which any name comes back to itself.
with recursive ways as (
    select *, 1 as steps from (select distinct * from named_links)
    union all
    select ways.name, min(ways.label), next.source, min(next.source_label), sum(ways.units * next.units order by ways.source), steps + 1
    from ways
    inner join (select distinct * from named_links where source is not null) as next on ways.source = next.name
    where not exists (from ways as others where others.name = others.source)
    group by ways.name, next.source, steps
)

from ways
