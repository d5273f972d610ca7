-- One row per feature set: how many items have how many features.
select
    method,
    count(*) filter (where features = 0) as "0",
{% for fewest, most in [(1, 4), (5, 7), (8, 10), (11, 20), (21, 40)] %}
    count(*) filter (where features between {{ fewest }} and {{ most }}) as {{ (fewest ~ "-" ~ most) | identifier }},
{% endfor %}
    count(*) filter (where features > 40) as "41+",
    avg(features) as mean
from comparison_sizes
inner join (select distinct feature_set, method from variants) using (method)
group by feature_set, method
order by feature_set
