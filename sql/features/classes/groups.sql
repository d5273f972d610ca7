{# Aggregates over all items, the item's cluster, and the items that share an attribute with it. #}
{% set class = "cluster aggregates" %}
{% for name, members in features.groupings %}
    {% set g = ("g" ~ loop.index0) | sql %}
    {% call feature(class, name ~ "_last", "The latest demand of " ~ members) %}{{ g }}_now.adjusted / {{ g }}_now.level{% endcall %}
    {% call feature(class, name ~ "_trend", "The recent trend of " ~ members) %}{{ g }}_now.fast / {{ g }}_now.level{% endcall %}
    {% call feature(class, name ~ "_size", "The size of " ~ members ~ " against this one") %}{{ g }}_now.log_scale - ln(now.scale){% endcall %}
    {% if frequency.daily %}
    {% call feature(class, name ~ "_weekday_profile", "How this weekday sells for " ~ members) %}{{ g }}_weekday.weekday_profile{% endcall %}
    {% endif %}
    {% if features.yearly %}
    {% call feature(class, name ~ "_last_year_change", "How the demand of " ~ members ~ " moved at this time last year") %}
        {{ g }}_year_ago.centred_mean / {{ g }}_now_year_ago.level / effect.calendar_factor
    {% endcall %}
    {% endif %}
    {% for known in panel.known if known != panel.price %}
    {% call feature(class, name ~ "_" ~ known.name, "The planned " ~ known.name ~ " of " ~ members) %}{{ g }}_target.{{ known.column | sql }}_departure{% endcall %}
    {% endfor %}
{% endfor %}
