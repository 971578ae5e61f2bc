import html
import io
import re
import shlex

import pandas as pd
import pytest
from typer.testing import CliRunner

from plantlab import PlantlabError
from plantlab.cli import app


def evaluate(*words):
    result = CliRunner().invoke(
        app, ["evaluate", *map(str, words), "--format", "csv"], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout)), result.stderr


def command_in(report):
    text = re.search(r"<pre><code>plantlab evaluate (.*?)</code>", report.read_text("utf-8"))[1]
    return shlex.split(html.unescape(text))


@pytest.mark.parametrize(
    "options",
    [
        "--method paper --train 3 --test 2 --repeats 2 --seed 4 --scales 4 --interior-weight 0.3 --versus "
        "codes=sign",
        "--method paper --folds 2 --repeats 1 --mix-plants --sweep regularisation=1e-7,1",
        "--method paper --protocol halves --repeats 1 --learning-curve",
        "--protocol halves --repeats 1",
    ],
)
def test_the_command_in_a_report_reproduces_it(leaves, tmp_path, options):
    table, _ = evaluate("leaves", leaves.source, *options.split(), "--report", tmp_path / "report.html")
    assert evaluate(*command_in(tmp_path / "report.html"))[0].equals(table)


def test_a_rival_gets_its_paired_difference(leaves):
    options = ["--method", "paper", "--train", "2", "--repeats", "2", "--versus", "scales=1"]
    table, notes = evaluate("leaves", leaves.source, *options)
    ours, theirs = table.query("variant == 'product'").to_dict("records")
    assert theirs["difference"] == pytest.approx(theirs["accuracy"] - ours["accuracy"])
    assert theirs["low"] < theirs["difference"] < theirs["high"] and "generated" in notes


def test_sites_prints_both_splits_and_a_verdict_and_is_reproduced(leaves, tmp_path):
    options = ["--species", "Practice elm", "--north", "north", "--south", "south", "--settings", "scales=4"]
    table, notes = evaluate("sites", leaves.source, *options, "--report", tmp_path / "report.html")
    assert table.groupby(["species", "split"]).variant.nunique().to_dict() == {
        ("Practice elm", "leaf"): 5,
        ("Practice elm", "plant"): 5,
    }
    assert table.accuracy.between(0, 1).all() and "Too few trees" in notes
    assert evaluate(*command_in(tmp_path / "report.html"))[0].equals(table)


@pytest.mark.parametrize("command", [["leaves", "--method", "paper", "--repeats", "1"], ["sites"]])
def test_names_stay_text_in_reports(leaves, copy_of, tmp_path, command):
    def rename(sheet):
        names = {"Practice elm": "<b>elm</b></script>", "Practice beech": "=1+1"}
        return sheet.replace({"species": names, "site": {"north": "<i>up</i>"}})[sheet.plant.str[-1] < "3"]

    table, _ = evaluate(
        command[0], copy_of(leaves, rename), *command[1:], "--report", tmp_path / "report.html"
    )
    body = (tmp_path / "report.html").read_text("utf-8").split("</head>")[-1]
    assert "lt;b" in body and not re.search(r"(<|\\u003c)(b(>|\\u003e)elm|i(>|\\u003e)up)", body)
    assert not re.search(r"<(script|link|img)[^>]+(src|href)=", body)
    assert "=1+1" not in set(table.get("species", []))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("leaves --train 25", "would work: 5 training leaves"),
        ("leaves --train 2 --folds 3", "different protocols"),
        ("leaves --points 16", "Only the paper's method"),
        ("leaves --method paper --sweep scales=few", "scales cannot be 'few'"),
        ("leaves --folds-file nowhere.csv", "no such file"),
        ("leaves --repeats 0", "1 to 100 repeats"),
        ("sites --north north", "one site for each side"),
        ("sites --latitude 100", "from -90 to 90"),
        ("sites --site-effect 1", "only apply to practice-leaves"),
    ],
)
def test_bad_options_get_a_plain_message(leaves, options, message):
    command, *rest = options.split()
    with pytest.raises(PlantlabError, match=message):
        evaluate(command, leaves.source, *rest)
