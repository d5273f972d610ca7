-- One row per item that may have rivals: its group. fit/rivalry.sql chose what they have in common.
with {% include "features/spillovers/_candidates.sql" %}


select item, rival_group from candidates semi join rivalry using (shared)
