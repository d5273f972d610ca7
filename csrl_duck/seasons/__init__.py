"""What the calendar and the plans do to demand. Arrays have a row a series and a column a period."""
