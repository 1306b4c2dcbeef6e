"""Right and wrong answers to the exercise that fits a scaling law."""

SEARCH = """tried = []
for a in exponents:
    for b in {}:
        X = np.stack([params**0, params**{}a, tokens**{}b], axis=1)
        w = np.linalg.pinv(X) @ losses
        tried.append((np.mean({}), *w, a, b))
return min(tried)[1:]"""
SQUARES = "(X @ w - losses) ** 2"

RIGHT = {"fit-law": [SEARCH.format("exponents", "-", "-", SQUARES)]}
WRONG = {
    "fit-law": {
        SEARCH.format("[a]", "-", "-", SQUARES): "every pair",
        SEARCH.format("exponents", "", "", SQUARES): "fall as the sizes grow",
        SEARCH.format("exponents", "-", "-", "abs(X @ w - losses)"): "Square each miss",
    }
}
