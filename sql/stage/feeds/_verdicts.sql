{# Whether the user has given one of these verdicts on an item, for any slot from `since` to `until`. #}
{% macro any_of(item, words) -%}
    {% if inputs.verdicts -%}
    exists (
        from item_verdicts as given
        inner join slots as marked using (t)
        where given.item = {{ item | sql }} and verdict in ({{ words | map("text") | list }}) and marked.slot between since and until
    )
    {%- else -%}
    false
    {%- endif %}
{%- endmacro %}
