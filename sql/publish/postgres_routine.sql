-- PostgreSQL: defines a function. Replacing one keeps its grants, and the views that call it.
{% set name %}{{ schema | identifier }}.{{ routine.name | identifier }}{% endset %}
create or replace function {{ name }}(
{% for parameter, type in routine.parameters.items() %}
    {{ parameter | identifier }} {{ type | sql }}{% if loop.index > routine.required %} default null{% endif %}{% if not loop.last %},{% endif %}

{% endfor %}
) returns {{ routine.returns | sql }} {{ routine.traits | sql }} as {{ routine.body | text }};

comment on function {{ name }}({{ routine.parameters.values() | join(", ") | sql }}) is {{ comment | text }};
