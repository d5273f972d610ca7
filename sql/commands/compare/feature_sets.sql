-- One row per item, feature set and feature in it. Feature sets are numbered in the order of compare.methods.
select item, {{ feature_set }} as feature_set, position, rank, role
from chosen_features
