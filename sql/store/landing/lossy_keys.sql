-- One row: how many stored values of a key would not survive a cast to its newest type.
select count(*)
from csrl_store.item_keys
where try_cast(keys[{{ key.name | lower | text }}] as {{ key.type | sql }})::varchar
    is distinct from keys[{{ key.name | lower | text }}]
