name: grocery
profile: grocery

flags:
  send_anonymous_usage_stats: false

models:
  grocery:
    # A view would fit the models again on every read, and would fail in any client that lacks the plugin.
    +materialized: table
