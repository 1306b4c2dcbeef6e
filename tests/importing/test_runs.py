import pytest

from engine.scaling import BESIROGLU, simulate
from engine.study import Study
from tui.errors import Unclear
from tui.importing.answers import Unusable
from tui.importing.runs import load_runs
from tui.importing.verdict import read_budget


@pytest.fixture
def read(write):
    def read(text, **options):
        runs, notes = load_runs(write(text), **options)
        columns = [c if c is None else c.tolist() for c in (runs.params, runs.tokens, runs.loss)]
        return columns, " ".join(notes)

    return read


@pytest.fixture
def asked(read):
    """The control that a file's question is about, and the values that it offers."""

    def asked(text, **options):
        with pytest.raises(Unclear) as caught:
            read(text, **options)
        assert "--" not in str(caught.value)
        return caught.value.setting, list(caught.value.options)

    return asked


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
        "model/params,train/tokens,eval/loss",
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
    assert "Not used: params_no_embed, tokens_per_param." in notes
    assert read(text, params="params_no_embed")[0][0] == [5e7, 1e9]


def test_two_losses_need_a_choice(read, asked):
    text = "params,tokens,loss,val_loss\n7e7,2e9,3,3.5\n1.3e9,3e10,2,2.5\n"
    assert asked(text) == ("loss", ["loss", "val_loss"])
    assert read(text, loss="val_loss")[0] == TWO


@pytest.mark.parametrize("header", ["params,FLOPs,loss", "tokens,compute,loss"])
def test_a_missing_size_follows_from_flop(read, header):
    (params, tokens, _), notes = read(f"{header}\n1e8,6e16,3.5\n2e8,2.4e17,2.5\n")
    assert params == pytest.approx([1e8, 2e8]) == tokens
    assert "FLOP / (6" in notes


@pytest.mark.parametrize(
    ("name", "unit"),
    [("compute (GFLOP)", 1e9), ("PFLOPs", 1e15), ("exaflops", 1e18), ("flop (1e18)", 1e18),
     ("FLOP ×10^12", 1e12), ("compute (PF-days)", 8.64e19), ("petaflop/s-days", 8.64e19),
     ("FLOPs (×10¹⁵)", 1e15), ("compute_in_billions", 1e9), ("TFLOPs", 1e12)],
)  # fmt: skip
def test_compute_in_the_unit_of_its_name(read, name, unit):
    text = f"params,{name},loss\n7e7,{8.4e17 / unit},3.5\n1.3e9,{2.34e20 / unit},2.5\n"
    assert read(text)[0][1] == pytest.approx(TWO[1])


@pytest.mark.parametrize(
    "name",
    ["params (1e6)", "params_m", "Mparams", "N (millions)", "params [x10^6]", "N (M)",
     "Parameters in millions", "params / 1e+06", "size (M)",
     "params (x1 000 000)", "params (000000s)"],
)  # fmt: skip
def test_parameters_in_the_unit_of_their_name(read, name):
    assert read(f"{name},tokens,loss\n70,2e9,3.5\n1300,3e10,2.5\n")[0] == TWO


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("params,tokens,loss\n70,2,3.5\n1300,30,2.5", ["params=millions", "tokens=billions"]),
        ("params,tokens,loss\n7e7,2000,3.5\n1.3e9,30000,2.5", ["tokens=millions"]),
        ("params,tokens,loss\n70,2B,3.5\n1.3B,30B,2.5", ["params=millions"]),
        ("params (M),tokens,loss\n7e7,2B,3.5\n1.3e9,30B,2.5", ["params (M)=ones"]),
        ("params,compute,loss\n7e7,8.4e8,3.5\n1.3e9,2.34e11,2.5", ["compute=GFLOP"]),
    ],
)
def test_sizes_that_are_hard_to_believe_get_a_question_each(read, asked, text, answers):
    for count in range(len(answers)):
        setting, options = asked(text, read_as="; ".join(answers[:count]))
        assert setting == "read_as" and "; ".join(answers[: count + 1]) in options
    assert read(text, read_as="; ".join(answers))[0] == TWO


def test_a_column_that_could_be_the_other_size_is_asked_about(read, asked):
    text = "params,examples,loss\n7e7,2e9,3.5\n1.3e9,3e10,2.5\n"
    assert asked(text) == ("tokens", ["examples", "none"])
    assert read(text, tokens="examples")[0] == TWO
    assert read(text, tokens="none")[0] == [TWO[0], None, TWO[2]]
    assert asked("params,perplexity\n1e8,30\n2e8,20\n") == ("loss", ["perplexity"])


@pytest.mark.parametrize("name", ["eval/tokens", "max_tokens", "context tokens", "tokens/param"])
def test_a_name_that_only_mentions_tokens_is_asked_about(asked, name):
    assert asked(f"params,{name},loss\n7e7,2e9,3.5\n1.3e9,3e10,2.5\n") == ("tokens", [name, "none"])


@pytest.mark.parametrize("top", ["params (Tsd),tokens (Tsd),loss", "N,D,loss\nthous.,thous.,nats"])
def test_a_unit_in_unknown_words_is_asked_about(asked, top):
    assert asked(f"{top}\n70000,2000000,3.5\n1300000,30000000,2.5\n")[0] == "read_as"


def test_an_unused_column_has_no_say_in_the_decimal_mark(read):
    text = 'params,tokens,loss,gpus\n7e7,2e9,3.500,"0,1"\n1.3e9,3e10,2.500,0\n'
    assert read(text)[0] == TWO


def test_the_list_of_runs_from_the_course_is_read_with_its_repeats(read):
    rows = [f"{n},{d},{3 - seed / 99},{6 * n * d},4,{seed},names" for seed in (0, 1)
            for n in (257, 900) for d in (1024, 9000)]  # fmt: skip
    columns, _ = read("\n".join(["params,tokens,loss,flop,width,seed,dataset", *rows]))
    assert columns[0] == [257, 257, 900, 900] * 2


@pytest.mark.parametrize("rates", [[1, 2, 1, 2], [1, 2, 3, 4], [1, 1, 1, 1]])
def test_several_runs_of_one_size_need_a_choice(read, asked, rates):
    text = {"params": [7e7, 7e7, 1.3e9, 1.3e9], "tokens": [2e9, 2e9, 3e10, 3e10]}
    text |= {"lr": rates, "loss": [3.5, 3.9, 2.8, 2.5]}
    setting, (best, pool, *_) = asked(text)
    assert setting == "where"
    assert read(text, where=best)[0] == TWO
    assert read(text, where=pool)[0][2] == text["loss"]


def test_sizes_that_differ_by_rounding_are_one_size(read, asked):
    text = {"params": [7e7, 7e7, 1.3e9, 1.3e9], "tokens": [2e9, 2e9 + 512, 3e10 + 512, 3e10]}
    text |= {"batch": [256, 512, 512, 256], "loss": [3.5, 3.9, 2.8, 2.5]}
    assert asked(text)[1][0] == "batch=best"
    assert read(text, where="batch=best")[0] == TWO


def test_a_seed_for_each_run_does_not_hide_a_search(asked):
    text = {"params": [7e7, 7e7, 1.3e9, 1.3e9], "loss": [3.5, 3.9, 2.8, 2.5]}
    assert asked(text | {"seed": range(4), "lr": range(4)}, tokens="none")[0] == "where"


@pytest.mark.parametrize("name", ["train_set", "eval dataset", "corpusName"])
def test_a_corpus_goes_by_many_names(asked, name):
    assert f"{name}=web" in asked(CORPORA.replace("dataset", name).replace("books,7", "books,8"))[1]


def test_one_size_is_enough(read):
    assert read("tokens,loss\n2e9,3.5\n3e10,2.5\n")[0] == [None, *TWO[1:]]
    columns, notes = read("flops,loss\n7e7,3.5\n1.3e9,2.5\n")
    assert columns == [TWO[0], None, TWO[2]]
    assert "only size is FLOP" in notes


def test_corpora_are_pooled_only_on_request(read, asked):
    assert asked(CORPORA) == ("where", ["dataset=books", "dataset=web", "dataset=*"])
    assert read(CORPORA, where="Dataset = WEB")[0] == TWO
    assert read(CORPORA, where="dataset=*")[0][2] == [3.5, 2.5, 3.1]


def test_any_column_that_gives_the_same_sizes_twice_needs_a_choice(asked):
    rows = [f"{kind},{n}e8,2e9,{4 - n / 2}\n" for kind in ("sgd", "adam") for n in (1, 2, 3)]
    assert "optimiser=sgd" in asked("optimiser,params,tokens,loss\n" + "".join(rows))[1]


def test_names_of_models_and_repeated_seeds_are_not_groups(read):
    rows = [f"m{n},{seed},{n}e8,2e9,{4 - n / 2}\n" for seed in range(3) for n in (1, 2, 3)]
    columns, _ = read("model,seed,params,tokens,loss\n" + "".join(rows))
    assert len(columns[2]) == 9


def test_conditions_combine_and_compare_numbers_by_value(read):
    assert read(CORPORA, where="dataset=web; params=70M")[0] == [[7e7], [2e9], [3.5]]


def test_unusable_rows_are_left_out_and_named(read):
    columns, notes = read("params,tokens,loss\n7e7,2e9,3.5\n1e8,2e9,NaN\n0,2e9,3\n1.3e9,3e10,2.5\n")
    assert columns == TWO
    assert "lines 3, 4" in notes


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CORPORA, {"where": "dataset=code"}, "There is: Web, books, web"),
        (CORPORA, {"where": "web"}, "COLUMN=VALUE"),
        (CORPORA, {"loss": "error"}, "no column 'error'"),
        (CORPORA, {"params": "loss", "loss": "loss"}, "different columns"),
        (CORPORA, {"where": "dataset=web", "read_as": "params=milions"}, "says nothing"),
        ("model,loss\na,3\nb,2\n", {}, "for a size"),
        ("params,loss\n1e8,-3\n2e8,-2\n", {}, "above 0"),
        ("params,loss\n1e8,3\n2e8,crashed\n3e8,2\n", {}, "line 3"),
    ],
)
def test_mistakes_name_their_remedy(read, text, options, message):
    with pytest.raises(Unusable, match=message):
        read(text, **options)


def test_an_amount_is_read_as_it_is_typed():
    study = Study(simulate(BESIROGLU, [1e7, 1e8, 1e9], 1e10))
    typed = ("3e21", " 70B ", "1,000", "")
    assert [read_budget(text, study) for text in typed] == [3e21, 7e10, 1000, 1e10]
    with pytest.raises(Unusable, match="such as 3e21"):
        read_budget("lots", study)
