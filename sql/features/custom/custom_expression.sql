-- A user's feature on its own. It is only parsed, to judge what it reads.
{% from "macros/custom.sql" import windows %}
select
{{ custom.expressions[0].sql | sql }}
from periods
{{ windows(custom) }}
