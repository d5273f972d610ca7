{# Past-only measures up to the origin, and the ratios between them that the config declares. #}
{% set recently = " over the last " ~ frequency.short ~ " " ~ frequency | string ~ "s" %}
{% for past in panel.past %}
    {% set c = ("now." ~ past.column) | sql %}
    {% set usual %}{% if features.scaled %}nullif(abs({{ c }}_usual), 0){% else %}1{% endif %}{% endset %}
    {% call feature("customer behaviour", past.name ~ "_last", past.name ~ " in the latest " ~ frequency | string) %}{{ c }} / {{ usual }}{% endcall %}
    {% call feature("customer behaviour", past.name ~ "_mean_" ~ frequency.short, "Mean " ~ past.name ~ recently) %}{{ c }}_short / {{ usual }}{% endcall %}
    {% call feature("customer behaviour", past.name ~ "_level", "The usual " ~ past.name) %}asinh({{ c }}_usual){% endcall %}
{% endfor %}
{% macro recent(measure) %}now.{{ measure.column | sql }}_short{% endmacro %}
{% for total, channel in panel.ratios.channels %}
    {% call feature("channel of visitors", channel.name ~ "_share_of_" ~ total.name, "The share of " ~ channel.name ~ " in " ~ total.name ~ recently) %}
        {{ recent(channel) }} / nullif({{ recent(total) }}, 0)
    {% endcall %}
{% endfor %}
{% for before, stage in panel.ratios.funnel %}
    {% call feature("traffic funnel", stage.name ~ "_per_" ~ before.name, stage.name ~ " for each of " ~ before.name ~ recently) %}
        {{ recent(stage) }} / nullif({{ recent(before) }}, 0)
    {% endcall %}
{% endfor %}
{% for ordered, paid in panel.ratios.lost_sales %}
    {% call feature("lost sales", ordered.name ~ "_less_" ~ paid.name, ordered.name ~ " less " ~ paid.name ~ recently) %}
        ({{ recent(ordered) }} - {{ recent(paid) }}) / {{ scale }}
    {% endcall %}
{% endfor %}
{% if features.stockouts %}
    {% call feature("lost sales", "out_of_stock_last", "Whether stock ran out in the latest " ~ frequency | string) %}now.capped{% endcall %}
    {% call feature("lost sales", "out_of_stock_" ~ frequency.medium, "How often stock ran out lately") %}now.capped_share{% endcall %}
{% endif %}
