-- One row: for each covariate, whether the batch has a gap to carry a value over.
select [
    {% for c in covariates %}
    {% if c.carried %}
    exists (from filled_slots where {{ c.field }} is null{% if not c.known %} and slot <= 0{% endif %}),
    {% else %}
    false,
    {% endif %}
    {% endfor %}
] as gapped
