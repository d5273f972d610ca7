-- One row per item with a stock figure: the periods after the origin that its order must last, until the next arrives.
select item, (next_arrival - 1)::integer as periods from schedule
