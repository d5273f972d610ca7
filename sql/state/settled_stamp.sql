-- One row: when the running state was settled, and what a refresh must have in common with that run to resume from it.
select {{ panel.timeline.origin_number }} as origin_number, {{ reach if stateful else -1 }} as reach, {{ history }} as history, {{ countries | text }} as countries
