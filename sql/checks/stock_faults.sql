-- One row per item and way in which its rows and terms cannot be used together.
{% import "macros/staging.sql" as macros %}
with several as (
    from stock_rows qualify count(*) over (partition by item) > 1
),

disagreements as (
    select label, term
    from (
        select label, {{ macros.squeezed("supplier") }} as supplier,
            columns('^(counted_on|lead_time|lead_time_spread|review|pack_size|minimum|shelf_life|orderable)$')::varchar
        from several
    ) unpivot (written for term in (columns(* exclude (label))))
    group by label, term
    having min(written) <> max(written)
)

select 'rows' as kind, format('{} for {}', term, label) as example, 1 as count from disagreements
union
select 'on_order', label, 1 from several group by label having count(on_order) = count(*) and min(on_order) = max(on_order) and min(on_order) > 0
union
select 'products', label, 1 from stock_rows where products_disagree
union
select 'dated', label, 1 from several where {{ dated }}
union
select 'twice', label, 1
from several
where {{ not told_apart }} and (select bool_and(copies > 1) and count(*) > 1 from (select count(*) as copies, stock_rows.* from stock_rows group by all))
union
select 'unpacked', label, 1 from stock where {{ in_packs }} and pack_size is null
union
select 'life', label, 1 from stock_rows where life_left > shelf_life
union
select 'unvalued', label, 1
from stock
where ({{ budget is not none }} or minimum_value > 0) and unit_cost is null and on_hand is not null and orderable and source is null
    and (has_costs or item in (select source from item_links))
