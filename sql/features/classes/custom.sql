{# The features of [features.custom]. Only one that reads nothing but the date and plans is read at the target. #}
{% for own in (panel.custom.expressions if panel.custom else []) %}
    {% call feature("custom", own.name, "Your own feature: " ~ own.sql.split() | join(" ")) %}
        {{ ("custom_now" if own.at_origin else "custom_target") | sql }}.custom_{{ loop.index0 }}
    {% endcall %}
{% endfor %}
