{# The columns of csrl.dates that follow from the date alone. #}
year(date) as year, quarter(date) as quarter, month(date) as month,
weekofyear(date) as week, isoyear(date) as week_year, isodow(date) as weekday,
