-- No rows, in the given columns.
select {% for name, type in columns.items() %}null::{{ type | sql }} as {{ name | identifier }}, {% endfor %}
where false
