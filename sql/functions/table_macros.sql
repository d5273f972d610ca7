-- One temporary macro per table function. A UDF turns its arguments into the SELECT that runs.
-- UDFs return a user's mistake as a `problem`, since DuckDB would wrap an exception in a traceback.
create or replace temp macro _csrl_value(outcome) as
case when outcome.problem is null then outcome.value else error(outcome.problem) end;

{% for name, function in functions.items() %}
create or replace temp macro {{ name | identifier }}(
    {% for parameter in function.parameters %}
    {{ parameter | identifier }}{% if not loop.first %} := null{% endif %}{% if not loop.last %},{% endif %}

    {% endfor %}
) as table
from query(_csrl_value({{ (prefix ~ "_" ~ name ~ "_select") | identifier }}(to_json({
    {% for parameter in function.parameters %}
    {{ parameter | text }}: {{ parameter | identifier }},
    {% endfor %}
})::varchar)));
{% endfor %}
