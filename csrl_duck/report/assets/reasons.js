// Why an item has the order that it has, and why it needs attention, in sentences.

const NO_ORDER = {
  kit: "It is a kit, so its components are ordered.",
  not_orderable: "It is marked as not to be ordered.",
  held: "Its sales have been unknown for two weeks, so its orders are held until they return.",
  no_stock: "The stock table has no figure for it, so it has no order.",
  no_cost: "It has no costs, so it has no order.",
  no_forecast: "It has no forecast, so it has no order.",
};

const stockText = (item) => (item.on_hand < 0 ? `You owe ${units(-item.on_hand)}` : `You have ${units(item.on_hand)} on hand`) +
  (item.on_order > 0 ? `, with ${exact(item.on_order)} on order${item.overdue > 0 ? ` (${exact(item.overdue)} overdue)` : ""}` : "");

// What turned the best number of loose units into the order.
function adjustment(item) {
  const { order_quantity: order, ideal_quantity: ideal, minimum, pack_size } = item;
  const result = order > 0 ? `the order is ${exact(order)}` : "nothing is ordered";
  if (item.changed_by === "budget") return `The budget goes where it saves most, so ${result}.`;
  if (item.changed_by === "shortage") return `There is not enough at ${item.supplied_by}. Each pack goes where it saves most, so ${result}.`;
  if (item.changed_by === "supplier_wait") return "The supplier's order is not yet worth its minimum or its order cost, so it waits.";
  if (item.changed_by === "supplier_minimum") return `The supplier's minimum value must be met, so ${result}.`;
  if (Math.abs(order - ideal) < 0.005 || (pack_size === null && ideal >= minimum)) return null;
  const term = minimum > pack_size && order < minimum + pack_size ? `minimum of ${exact(minimum)}` : `pack of ${exact(pack_size)}`;
  return order > 0 ? `Allowing for the ${term}, ${result}.` : `The ${term} would cost more than it saves, so ${result}.`;
}

function whyNothing(item) {
  if (item.order_status !== "ok") return NO_ORDER[item.order_status];
  if (item.ideal_quantity > 0) return adjustment(item);
  return item.stock_on_arrival >= item.review_demand
    ? "Stock and open orders cover the time after delivery, so nothing is ordered."
    : `One more unit would ${shown.in_money ? "cost more in leftovers than it saves" : "not be needed for the service level"}, so nothing is ordered.`;
}

const costsText = (item) => (shown.in_money
  ? `A unit too few costs ${unitCost(item.under_cost)}, and one too many ${unitCost(item.over_cost)}${shown.carries_over ? ` a ${shown.frequency}` : ""}`
  : `The service level is ${finePercent(item.under_cost / (item.under_cost + item.over_cost))}`);

function orderStory(item) {
  const left = item.stock_on_arrival;
  const weighed = item.supplies === "places" ? "Holding more here is weighed against what a shortage would cost those places" : costsText(item);
  return present([
    `${stockText(item)}.`,
    item.supplies && `Its demand includes ${item.supplies === "kits" ? "what goes into kits" : "what the places that it supplies will order"}.`,
    item.lead_time > 0 && `Delivery takes ${periods(item.lead_time)}, in which demand should be about ${exact(item.lead_time_demand)}. ` +
      (left > 0 ? `About ${units(left)} should be left.` : left < 0 ? `About ${units(-left)} should then be owed.` : "Nothing should be left."),
    `An order must last ${periods(item.review)}, in which demand should be about ${exact(item.review_demand)}.`,
    item.ideal_quantity > 0 ? `${weighed}, so ${units(item.ideal_quantity)} would be best.` : `${weighed}.`,
    item.order_quantity > 0 ? adjustment(item) : whyNothing(item),
  ]).join(" ");
}

// For each reason why an item needs attention: its tag, its tone, and the sentences that explain it.
const REASONS = {
  runs_out: ["Running out", "bad", (item) => [
    `${stockText(item)}. Demand before a new order can arrive is about ${exact(item.lead_time_demand)}.`,
    !(item.order_quantity > 0) && [" ", whyNothing(item)],
  ]],
  shortage: ["Cut short", "bad", (item) => `It gets ${units(item.withheld)} fewer than it wants, since there is not enough at ${item.supplied_by}.`],
  overstocked: ["Overstocked", "warn", (item) =>
    `${stockText(item)}. Demand is only about ${exact(item.review_demand)} in ${periods(item.review)}.`],
  no_stock: ["No stock figure", "bad", () => NO_ORDER.no_stock],
  held: ["Orders held", "bad", () => NO_ORDER.held],
  no_cost: ["No costs", "bad", () => "Without costs, it has no quantity."],
  failed: ["Model failed", "warn", () => "It is forecast without a part that had a fault."],
  new: ["New", "", () => "It is forecast from other items."],
  seen_once: ["Seen once", "warn", () => "It sold far more at this time last year, the only year on record. That may or may not happen again."],
  changed: ["Big change", "warn", (item) => [
    `Its quantities are ${item.relative_change > 0 ? "up" : "down"} ${percent(Math.abs(item.relative_change))} on the last run.`,
    item.changed_driver && ` The driver that moved most is “${item.changed_driver}”.`,
  ]],
  lost: ["Behind the rule", "", (item) => `Its forecasts cost ${cents(-item.saving)} more than a simple rule's, ${scoredSpan}.`],
};
const reasonName = (item) => REASONS[item.reason]?.[0] ?? null;
const reasonTag = (item) => item.reason && h(`span.tag.${REASONS[item.reason][1]}`, reasonName(item));
const reasonText = (item) => item.reason && [reasonTag(item), " ", h("span.muted", REASONS[item.reason][2](item))];
