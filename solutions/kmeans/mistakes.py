from grader.checks import Mistake

SQUARES = "((X - centres[labels]) ** 2).sum()"
STOP = "np.array_equal(labels, previous)"


def own_centres(result):
    """The clusters' numbering, and the place of an empty one, are free."""
    centres, labels = result
    return centres[labels]


MISTAKES = [
    Mistake(
        "city_block_distance",
        "assign",
        title="Distance is the sum of the absolute differences",
        hint="Square each difference before you sum. In two or more dimensions the nearest centre can differ.",
        edits={"(gaps**2)": "np.abs(gaps)"},
    ),
    Mistake(
        "nearest_point_of_each_centre",
        "assign",
        title="Each centre picks a point",
        hint="It is the points that choose. Take the minimum over the centres, to get one label for each point.",
        edits={"argmin(axis=1)": "argmin(axis=0)"},
    ),
    Mistake(
        "median_update",
        "update_centres",
        title="Centres move to the median",
        hint="The median minimises absolute differences. The sum of *squared* distances is least at the mean.",
        edits={"X[labels == k].mean(axis=0)": "np.median(X[labels == k], axis=0)"},
    ),
    Mistake(
        "empty_cluster_gives_nan",
        "update_centres",
        title="An empty cluster's centre becomes NaN",
        hint="The mean of no points is $0/0$. Test for that case, and keep the old centre.",
        edits={"np.unique(labels)": "range(len(centres))"},
    ),
    Mistake(
        "mean_over_all_features",
        "update_centres",
        title="All the features are averaged together",
        hint="Without `axis=0`, `mean` gives one number for the whole cluster.",
        edits={".mean(axis=0)": ".mean()"},
    ),
    Mistake(
        "integer_centres",
        "update_centres",
        title="The means are stored in an integer array",
        hint="`centres.copy()` and `np.zeros_like(centres)` hold integers if `centres` does. Use floats.",
        edits={"centres.astype(float)": "centres.copy()"},
    ),
    Mistake(
        "distance_not_squared",
        "distortion",
        title="The distances are not squared",
        hint="`np.linalg.norm` gives the distance itself. The distortion sums its square.",
        edits={SQUARES: "np.linalg.norm(X - centres[labels], axis=1).sum()"},
    ),
    Mistake(
        "distance_squared_twice",
        "distortion",
        title="The distances are squared twice",
        hint="A sum of squared differences is the squared distance already.",
        edits={SQUARES: "(((X - centres[labels]) ** 2).sum(axis=1) ** 2).sum()"},
    ),
    Mistake(
        "mean_for_sum",
        "distortion",
        title="The squared distances are averaged",
        hint="The distortion here is a sum over the points. Do not divide by $n$.",
        edits={".sum()": ".sum() / len(X)"},
    ),
    Mistake(
        "labels_ignored",
        "distortion",
        title="Each point is measured from its nearest centre",
        hint="Use the centre that its label names. After an update, that may no longer be the nearest.",
        edits={"centres[labels]": "centres[assign(X, centres)]"},
    ),
    Mistake(
        "stops_after_one_round",
        "lloyd",
        title="The run stops after one round",
        hint="Moved centres can win new points, so repeat until *all* the labels stay as they were.",
        edits={STOP: "True"},
        summary=own_centres,
        tolerance=1e-14,
    ),
    Mistake(
        "stops_on_small_moves",
        "lloyd",
        title="The run stops when the centres' moves are small",
        hint="What counts as small depends on the data's units. Compare the labels, which needs no tolerance.",
        edits={
            "centres = update_centres(X, labels, centres)": "old, centres = centres, update_centres(X, labels, centres)",
            STOP: "np.allclose(centres, old)",
        },
        summary=own_centres,
        tolerance=1e-14,
    ),
]
