import pytest

from engine.data.files import DataError
from engine.data.runs import read_amount, read_runs


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / f"runs{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(text, encoding="utf-8")
        runs, notes = read_runs(path, **options)
        columns = [c if c is None else c.tolist() for c in (runs.params, runs.tokens, runs.loss)]
        return columns, " ".join(notes)

    return read


TWO = [[7e7, 1.3e9], [2e9, 3e10], [3.5, 2.5]]
CORPORA = "dataset,params,tokens,loss\nweb,7e7,2e9,3.5\nWeb,1.3e9,3e10,2.5\nbooks,7e7,2e9,3.1\n"


@pytest.mark.parametrize(
    "header",
    [
        "params,tokens,loss",
        "N,D,L",
        "n_params,num_tokens,val_loss",
        "Model Size,Training Tokens,Final Loss",
        "numParameters,tokensSeen,eval/loss",
        "parameter count,dataset_size,cross-entropy",
    ],
)
def test_columns_are_found_by_their_usual_names(read, header):
    assert read(f"{header}\n70M,2e9,3.5\n1.3B,30B,2.5\n")[0] == TWO


def test_a_unit_in_the_name_counts_once(read):
    assert read("Params (M),tokens_billions,loss\n70,2,3.5\n1300,30,2.5\n")[0] == TWO
    assert read("Params (M),tokens,loss\n70M,2B,3.5\n1.3B,30B,2.5\n")[0] == TWO
    assert read("Params (B),tokens,loss\n70M,2B,3.5\n1.3,30B,2.5\n")[0] == TWO


def test_sizes_may_be_spelt_out(read):
    assert read("N,D,loss\n70 million,2×10^9,3.5\n1.3bn,3 x 10^10,2.5\n")[0] == TWO


@pytest.mark.parametrize("mark", ".,")
def test_a_loss_with_three_places_is_not_in_thousands(read, mark):
    assert read(f"params;loss\n70M;3{mark}125\n2B;2{mark}875\n")[0][2] == [3.125, 2.875]


def test_spellings_of_one_corpus_are_not_groups(read):
    text = "dataset,params,tokens,loss\ncafé,7e7,2e9,3.5\nCAFE\u0301.,1.3e9,3e10,2.5\n"
    assert read(text)[0] == read(text, where="dataset=café")[0] == TWO


def test_an_exact_name_wins_and_its_rival_is_mentioned(read):
    text = "params_no_embed,params,tokens_per_param,tokens,loss\n"
    text += "5e7,7e7,28,2e9,3.5\n1e9,1.3e9,23,3e10,2.5\n"
    columns, notes = read(text)
    assert columns == TWO
    assert "For params_no_embed instead, use --params" in notes
    assert read(text, params="params_no_embed")[0][0] == [5e7, 1e9]


def test_two_losses_need_a_choice(read):
    text = "params,tokens,loss,val_loss\n7e7,2e9,3,3.5\n1.3e9,3e10,2,2.5\n"
    with pytest.raises(DataError, match=r"loss or val_loss\? Choose one with --loss"):
        read(text)
    assert read(text, loss="val_loss")[0] == TWO


@pytest.mark.parametrize("header", ["params,FLOPs,loss", "tokens,compute,loss"])
def test_a_missing_size_follows_from_flop(read, header):
    (params, tokens, _), notes = read(f"{header}\n1e8,6e16,3.5\n2e8,2.4e17,2.5\n")
    assert params == pytest.approx([1e8, 2e8]) == tokens
    assert "FLOP / (6" in notes


def test_compute_in_other_units_is_refused(read):
    with pytest.raises(DataError, match="plain FLOP"):
        read("params,compute,loss\n1e8,12,3.5\n2e8,40,2.5\n")


def test_one_size_is_enough(read):
    assert read("tokens,loss\n2e9,3.5\n3e10,2.5\n")[0] == [None, *TWO[1:]]
    columns, notes = read("flops,loss\n7e7,3.5\n1.3e9,2.5\n")
    assert columns == [TWO[0], None, TWO[2]]
    assert "only size is FLOP" in notes


def test_corpora_are_pooled_only_on_request(read):
    with pytest.raises(DataError, match="--where 'dataset=books'"):
        read(CORPORA)
    assert read(CORPORA, where="Dataset = WEB")[0] == TWO
    assert read(CORPORA, where="dataset=*")[0][2] == [3.5, 2.5, 3.1]


def test_any_column_that_gives_the_same_sizes_twice_needs_a_choice(read):
    rows = [f"{kind},{n}e8,2e9,{4 - n / 2}\n" for kind in ("sgd", "adam") for n in (1, 2, 3)]
    with pytest.raises(DataError, match="optimiser is adam or sgd"):
        read("optimiser,params,tokens,loss\n" + "".join(rows))


def test_names_of_models_and_repeated_seeds_are_not_groups(read):
    rows = [f"m{n},{seed},{n}e8,2e9,{4 - n / 2}\n" for seed in range(3) for n in (1, 2, 3)]
    columns, notes = read("model,seed,params,tokens,loss\n" + "".join(rows))
    assert len(columns[2]) == 9
    assert "Pooled" not in notes


def test_conditions_combine_and_compare_numbers_by_value(read):
    assert read(CORPORA, where="dataset=web; params=70M")[0] == [[7e7], [2e9], [3.5]]


def test_unusable_rows_are_left_out_and_named(read):
    columns, notes = read("params,tokens,loss\n7e7,2e9,3.5\n1e8,2e9,NaN\n0,2e9,3\n1.3e9,3e10,2.5\n")
    assert columns == TWO
    assert "lines 3, 4" in notes


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CORPORA, {"where": "dataset=code"}, "Choose from books or web"),
        (CORPORA, {"where": "web"}, "COLUMN=VALUE"),
        (CORPORA, {"loss": "error"}, "no column 'error'"),
        (CORPORA, {"params": "loss", "loss": "loss"}, "different columns"),
        ("params,perplexity\n1e8,30\n2e8,20\n", {}, "--loss: params or perplexity"),
        ("steps,loss\n100,3\n200,2\n", {}, "--params or --tokens"),
        ("params,loss\n1e8,-3\n2e8,-2\n", {}, "above 0"),
        ("params,loss\n1e8,3\n2e8,crashed\n3e8,2\n", {}, "line 3"),
    ],
)
def test_mistakes_name_their_remedy(read, text, options, message):
    with pytest.raises(DataError, match=message):
        read(text, **options)


def test_an_amount_is_read_as_it_is_typed():
    assert [read_amount(typed) for typed in ("3e21", " 70B ", "1,000")] == [3e21, 7e10, 1000]
    with pytest.raises(DataError, match="such as 3e21"):
        read_amount("lots")
