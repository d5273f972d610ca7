-- One row per item whose deliveries may be late. Those that have no record of their own, and the same terms, share a `profile`.
with recorded as (
    -- Open orders alone are no record of an item's own: it would seem that none of its orders had ever come.
    select distinct shipper, if(line is null, null, item) as item from deliveries where fault is null
),

described as (
    select
        item,
        shipper,
        lead_time * {{ frequency.mean_days }} as promised,
        lead_time_spread * {{ frequency.mean_days }} as spread,
        item in (select item from recorded where item is not null) as has_record
    from stock
    where lead_time_spread > 0 or shipper in (select shipper from recorded)
)

select *, if(has_record, item, min(item) over (partition by shipper, promised, spread, has_record)) as profile from described
