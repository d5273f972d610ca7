-- One row per item and future period that the method can forecast: the members' quantiles, averaged by their weights.
{% with opinions = "member_distributions" %}{% include "blend/_blended.sql" %}{% endwith %}
