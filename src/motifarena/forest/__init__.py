"""Random-forest site models, after Hooghe et al. 2012: how much does a PWM miss, and what?

`inputs` reads the sites and draws their negatives; `alignment` cuts both into windows;
`features`, `filters` and `selection` choose what describes a window; `training` grows a `model`;
`evaluation` tests five of them on held-out sites; and `predict` scans with one.
"""
