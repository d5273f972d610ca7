// The report's names for things, and what its terms mean.

const MODELS = {
  lightgbm: "Boosted trees, across items",
  network: "Neural network, across items",
  structural: "Level, trend and calendar",
  prior: "The prior, learnt from simulated demand",
  pretrained: "Pretrained model",
  own_model: "The item's own model",
  recent: "Recent-quantile rule",
  similar_items: "Similar items",
};
const POLICIES = { csrl: "These orders", cover: "The best cover rule", own: "Your rule", service_level: "One service level for all" };
const ANOMALIES = { freak: "Freak sale", cancelled: "Cancelled", ignored: "Marked to ignore" };
const SIGNS = {
  count: "The shelf was counted as empty",
  silence: "The shelf was empty, and sales stopped",
  quantity: "Sales stopped at csrl's quantity",
  supply: "Sales stopped at what was supplied",
};

const scoredSpan = data.scores.length ? span(data.scores[0].first_date, data.scores[0].last_date) : "so far";

const TERMS = {
  "Order": "The units to order now. It weighs the cost of a unit too many against that of a unit too few, and allows for stock, open orders and packs.",
  "Best quantity": `The units to provide for the next ${periods(shown.horizon)}, starting from no stock. It weighs the cost of a unit too many against that of a unit too few.`,
  "At stake": "About how much the reason for attention could cost you. For an item that is running out, it is the cost of the sales missed before delivery.",
  "Risk after delivery": "The chance of running out between this order's arrival and the next one's. A high risk can be the cheapest choice if leftovers cost much.",
  "Expected cost": "What leftovers and missed sales should cost between this order's arrival and the next one's. For goods that keep, csrl's own choice also looks further ahead.",
  "Demand": `The sales expected in the next ${periods(shown.horizon)}, if stock never ran out.`,
  "Saved": `How much less the forecasts cost than the recent-quantile rule's, ${scoredSpan}.`,
  "Recent-quantile rule": "A simple rule to compare with: provide the quantity that would have cost least over the item's recent sales.",
  "Behind the rule": "On past sales, this item's forecasts cost more than the recent-quantile rule's. That is often chance, and calls for no action.",
  "Service level": `The share of ${shown.frequency}s in which the forecast quantity met all demand. The intended level is the one at which the costs are lowest.`,
  "Backtest": "Forecasts made afterwards for past dates, from only the sales known by then.",
  "Live": "Forecasts made before the sales were known.",
  "Error": "How far expected demand was from the sales, as a share of the sales (WAPE). Lower is better.",
  "Bias": "How much too high the forecasts were in total. Below zero, they were too low.",
  "In range": "How often the sales fell within the forecast's 80% range.",
  "Fill rate": "The share of demand that was met from the shelf.",
  "Cover rule": "A simple rule to compare with: order up to a multiple of the recent demand over the lead time and the time to the next order. The multiple is the one that did best in hindsight, which no one could have known beforehand.",
  "Cluster": "A group of similar items, which share what is learnt about their features.",
};

const glossary = (...terms) => card("", "What the words mean",
  h("dl.terms", present(terms).map((term) => h("div", h("dt", term), h("dd", TERMS[term])))));

const DETAIL_LIMIT = `To keep this file small, it has charts for the ${count(detailedCount, "item that matters", "items that matter")} most, of ${whole(totals.items)}.`;
const unlistedOrders = totals.items_to_order - items.filter((item) => item.order_quantity > 0).length;
const LIST_LIMIT = items.length < totals.items &&
  `Incomplete: this report lists ${whole(items.length)} of ${count(totals.items, "item")}. ${unlistedOrders
    ? `It leaves out ${count(unlistedOrders, "item")} to order, so use “csrl orders” to get every order.`
    : "None of the others has an order. The database has them all."}`;
