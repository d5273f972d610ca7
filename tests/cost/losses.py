from csrl_duck.cost import Cost

COSTS = [
    Cost(1.5, 6, "llc"),
    Cost(5, 2, "qqc"),
    Cost(1, 3, "power", s=1.5, t=1.2),
    Cost(1, 3, "power", s=0.6, t=0.8),
    Cost(2, 3, "power", s=2, t=0.7),
    Cost(1, 4, "smooth_l1", delta=2.5),
    Cost(1, 9, "nc"),
]


def name(cost):
    return f"power-{cost.s}-{cost.t}" if cost.loss == "power" else cost.loss
