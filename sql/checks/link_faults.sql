-- One row per place or kit whose links cannot be followed, and why.
select distinct 'cycle' as kind, label as example, 1 as count from {{ table | identifier }} where source = name
union all
select 'twice', min(label){% if not one_source %} || ' and ' || min(source_label){% endif %}, 1
from named_links
group by name{% if not one_source %}, source{% endif %}

having count(*) > 1
union all
select distinct 'units', label, 1 from named_links where (units between 1e-9 and 1e9) is not true
