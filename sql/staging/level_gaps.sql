-- One row: for each covariate, whether the batch has a gap to carry a value over.
select [
    {% for c in covariates %}
    {{ c.carried }} and bool_or({{ c.field }} is null and ({{ c.known }} or slot <= 0)),
    {% endfor %}
] as gapped
from filled_slots
