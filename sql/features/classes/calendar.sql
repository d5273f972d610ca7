{# The target date. `feature(class, name, description)` names the expression that it wraps. #}
{% import "macros/seasons.sql" as seasons with context %}
{% if features.horizon > 1 %}
    {% call feature("periodic terms", "steps_ahead", "How far ahead the forecast is") %}ln(least(k.step, {{ features.horizon }})){% endcall %}
{% endif %}
{% if frequency.daily %}
    {% call feature("weekdays", "weekday", "The day of the week") %}isodow(calendar.date){% endcall %}
    {% call feature("weekdays", "weekend", "Whether it is Saturday or Sunday") %}isodow(calendar.date) > 5{% endcall %}
{% endif %}
{% if features.holidays %}
    {% call feature("weekdays", "holidays", "Public holidays") %}terms.holidays{% endcall %}
    {% call feature("weekdays", "holidays_next", "Public holidays in the following " ~ frequency | string) %}terms.holidays_next{% endcall %}
{% endif %}
{% set cycles = [] %}
{% do cycles.append(("week", "isodow(calendar.date) / 7", 2)) if frequency.daily %}
{% do cycles.append(("month", "day(calendar.date) / day(last_day(calendar.date))", 1)) if frequency.days <= 7 %}
{# With under a year of history, the time of year would only stand in for a trend. #}
{% do cycles.append(("year", "dayofyear(calendar.date) / 365.25", 2)) if features.yearly %}
{% for cycle, phase, harmonics in cycles %}
    {% for harmonic in range(1, harmonics + 1) %}
        {% for wave in ["sin", "cos"] %}
    {% call feature("periodic terms", cycle ~ "_" ~ wave ~ "_" ~ harmonic, "The time of the " ~ cycle) %}
        round({{ wave | sql }}(2 * pi() * {{ harmonic }} * {{ phase | sql }}), 6)
    {% endcall %}
        {% endfor %}
    {% endfor %}
{% endfor %}
{% if frequency.daily %}
    {% call feature("periodic terms", "same_weekday_last", "Demand on the latest such weekday") %}weekday.adjusted / {{ scale }}{% endcall %}
    {% call feature("periodic terms", "same_weekday_mean", "Mean demand on the last 4 such weekdays") %}weekday.weekday_mean / {{ scale }}{% endcall %}
    {% call feature("periodic terms", "weekday_profile", "How this weekday compares with the others") %}weekday.weekday_profile{% endcall %}
{% endif %}
{% if features.effects %}
    {% call feature("periodic terms", "usual_effect", "What such a date and such plans usually do to demand") %}ln(effect.other_factor){% endcall %}
{% endif %}
{% if features.yearly %}
    {% call feature("periodic terms", "last_year", "Demand at this time last year") %}year_ago.centred_mean / {{ scale }} / effect.calendar_factor{% endcall %}
    {% call feature("periodic terms", "last_year_change", "How demand moved at this time last year") %}year_ago.centred_mean / now_year_ago.scale / effect.calendar_factor{% endcall %}
    {% call feature("periodic terms", "years_change", "How demand has moved at this time of year") %}
        {{ seasons.ratio("year_ago.centred_mean", "now_year_ago.scale") }} / effect.calendar_factor
    {% endcall %}
    {% call feature("periodic terms", "season_of_year", "This season's usual share of a year, at the latest year's demand") %}
        {{ seasons.ratio("year_ago.centred_mean", "now_year_ago.year_mean") }} * this_year.year_mean / {{ scale }} / effect.calendar_factor
    {% endcall %}
    {% if features.effects %}
    {% call feature("periodic terms", "season_effect", "What this time of year does to demand") %}ln(greatest(effect.season_factor, 0.01)){% endcall %}
    {% call feature("periodic terms", "day_effect", "What this date or holiday does to demand") %}ln(greatest(effect.day_factor, 0.01)){% endcall %}
    {% endif %}
{% endif %}
