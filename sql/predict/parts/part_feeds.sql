-- One row per item and set of items that keeps the same hours: all of them, and its store. Of several keys, that is the
-- one with the fewest values.
with keyed as (
    select item, unnest([{% for key in panel.keys %}{'key': {{ loop.index }}, 'value': item_keys.{{ key }}::varchar}, {% endfor %}], recursive := true)
    from items
    inner join item_keys using (item)
),

store_key as (
    select key from keyed group by key having {{ panel.keys | length > 1 }} order by count(distinct value), key limit 1
)

select item, '' as feed from items
union all
select item, 'store ' || value from keyed inner join store_key using (key)
