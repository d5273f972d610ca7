-- One row per held-out example: what the method would have forecast.
{% with opinions = "member_trials" %}{% include "blend/_blended.sql" %}{% endwith %}
