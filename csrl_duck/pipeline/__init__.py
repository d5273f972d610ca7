"""The four calls that every command is made of. Each has a folder here and in sql/.

    panel = stage(inputs, config, as_of)    what was sold, and what the models should learn from
    model = fit(panel, config.model)        tables and a little metadata
    forecast = predict(model, panel)        distributions, and the cheapest quantities
    orders = decide(forecast, stock)        what to order, given what is on the shelf

`features` is what `fit` and `predict` have in common. Each call writes its tables to a schema of its own.
"""
