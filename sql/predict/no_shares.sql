-- The table item_shares of a method that has no models.
select 0 as item, {% for name in all_members %}0 as share_{{ name | sql }}, {% endfor %}

limit 0
