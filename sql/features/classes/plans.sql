{# Known-ahead columns at the target date, against what was usual at the origin.
   The selling price is no feature: it acts only through the factor, which cannot rise with it. #}
{% for known in panel.known if known != panel.price %}
    {% set c = known.column | sql %}
    {% call feature("plans", known.name, "The planned " ~ known.name) %}plan.{{ c }}{% endcall %}
    {% call feature("plans", known.name ~ "_vs_usual", "The planned " ~ known.name ~ " against its usual value") %}
        (plan.{{ c }} - now.{{ c }}_usual) / plan.{{ c }}_size
    {% endcall %}
    {% call feature("plans", known.name ~ "_vs_recent", "The planned " ~ known.name ~ " against its recent values") %}
        (plan.{{ c }} - now.{{ c }}_fast) / plan.{{ c }}_size
    {% endcall %}
    {% call feature("plans", known.name ~ "_vs_last", "The planned " ~ known.name ~ " against its latest value") %}
        (plan.{{ c }} - now.{{ c }}) / plan.{{ c }}_size
    {% endcall %}
    {% call feature("plans", known.name ~ "_change", "The change in " ~ known.name ~ " from the " ~ frequency | string ~ " before") %}
        (plan.{{ c }} - plan.{{ c }}_before) / plan.{{ c }}_size
    {% endcall %}
    {% call feature("plans", known.name ~ "_alike", "Demand in earlier " ~ frequency | string ~ "s with a similar " ~ known.name) %}
        if(plan.{{ c }} > now.{{ c }}_usual + 1e-6 * plan.{{ c }}_size, now.{{ c }}_when_raised, now.{{ c }}_when_not) / {{ scale }}
    {% endcall %}
    {# A ridge regression of log demand on the column so far. The penalty keeps the slope near 0 until the column has varied. #}
    {% call feature("plans", known.name ~ "_effect", "What such a " ~ known.name ~ " has done to this item's demand before") %}
        (plan.{{ c }} - now.{{ c }}_usual) * now.{{ c }}_sxy / (now.{{ c }}_sxx + 0.1 * pow(plan.{{ c }}_size, 2))
    {% endcall %}
{% endfor %}
