-- One row per item and feature of its own model, by the ranking that the method names.
{% if settings.method in ("auto", "anchored") %}
{% include "fit/selection/_anchored.sql" %}
{% elif settings.method == "icpf" %}
{% include "fit/selection/_icpf.sql" %}
{% elif settings.method == "primary" %}
{% include "fit/selection/_primary.sql" %}
{% else %}
select
    item,
    position,
    row_number() over (partition by item order by name) as rank,
    null::double as score,
    {{ ("ambiguity" if settings.method == "random_subspace" else "selected") | text }} as role
from own_items
cross join features
{% endif %}
