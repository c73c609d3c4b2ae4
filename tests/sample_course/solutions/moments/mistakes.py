from grader.checks import Mistake

MISTAKES = [
    Mistake(
        "sum_for_mean",
        "column_means",
        title="The sums are not divided by $n$",
        hint="Divide by the number of rows.",
        edits={" / len(X)": ""},
    ),
    Mistake(
        "divides_by_n_minus_one",
        "variance",
        title="The variance divides by $n - 1$",
        hint="This exercise divides by $n$.",
        edits={"len(x)": "(len(x) - 1)"},
    ),
]
