"""The figures that the two publications report."""

import pandas as pd

# Huang et al. 2016, 5-fold cross-validation.
WSRC = {
    "yeast": {"accuracy": 0.9250, "mcc": 0.8609, "auroc": 0.9720},
    "human": {"accuracy": 0.9554, "mcc": 0.9141, "auroc": 0.9947},
    "hpylori": {"accuracy": 0.8428, "mcc": 0.7325, "auroc": 0.9191},
}
SVM = {"human": {"accuracy": 0.8813, "mcc": 0.7900}}

# Li et al. 2017, 10-fold accuracy in per cent. It prints leukemia and colon the other way round:
# 83.87% is 52 of 62, and it is colon that has 62 samples.
PROFILES = pd.DataFrame.from_dict(
    {
        "published SRC": [95.8, 83.9, 72.0, 98.7, 98.8, 98.0, 98.6, 95.8],
        "published MSRC": [97.2, 83.9, 72.0, 96.1, 96.4, 97.6, 98.6, 97.2],
        "published MRSRC": [98.6, 83.9, 78.0, 92.2, 98.8, 98.4, 98.6, 97.2],
    },
    orient="index",
    columns=["leukemia", "colon", "gliomas", "dlbcl", "srbct", "all", "mll", "leukemia3"],
)
