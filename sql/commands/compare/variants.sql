-- One row per learner, loss and feature set. `cell` and `feature_set` number them as the config orders them.
select *
from (
    values
{% for learner, loss in config.compare.grid %}
        ({{ loop.index0 }}, {{ learner | text }}, {{ loss | text }}),
{% endfor %}
) as cells (cell, learner, loss)
cross join (
    values
{% for method in config.compare.methods %}
        ({{ loop.index0 }}, {{ method | text }}),
{% endfor %}
) as feature_sets (feature_set, method)
