-- One row: the input's summary, with a digest that also covers one more table of the user's.
with hashes as (
    select sum(hash(item_keys.label{% for column in columns %}, given.{{ column | identifier }}{% endfor %})) as part
    from {{ rows | identifier }} as given
    inner join item_keys using (item)
)

select input_summary.* replace (md5(concat(digest, part)) as digest)
from input_summary
cross join hashes
