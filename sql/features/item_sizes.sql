-- One row per item: about how many periods its work takes, by which items are put in batches.
select item, least(periods, {{ frequency.memory }}) + {{ 5 * panel.horizon }} as periods from items order by item
