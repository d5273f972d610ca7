-- One row per item and period in which it is reviewed: when that order arrives, and the next is placed and arrives.
select item, columns(* exclude (item, start, first_share)) + {{ origin }} from schedule where placed = start + 1
