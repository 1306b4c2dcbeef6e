"""Right and wrong answers to the repair of a wrong axis, in the form of answers.py."""

EXPS = "e = np.exp(z - z.max(1, keepdims=True)); "

RIGHT = {
    "wrong-axis": [
        EXPS + "return e / e.sum(axis=-1, keepdims=True)",
        EXPS + "return (e.T / e.sum(1)).T",
        "return [np.exp(r - max(r)) / sum(np.exp(r - max(r))) for r in z]",
    ]
}
WRONG = {
    "wrong-axis": {
        EXPS + "return e / e.sum(0, keepdims=True)": "down the columns",
        EXPS + "return e / e.sum(1)": "keepdims=True",
        EXPS + "return e / e.sum()": "whole table",
        "e = np.exp(z - z.max(0)); return e / e.sum(0)": "right as it stood",
        "e = np.exp(z); return e / e.sum(1, keepdims=True)": "overflows",
    }
}
