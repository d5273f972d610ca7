{# A period that no look ahead reaches. #}
{% set never = 1000000 %}
{# Weekdays are bits of a number, with Monday the lowest. #}
{% set every_day = 127 %}
