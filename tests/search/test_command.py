"""`pliego search`, as scripts call it."""

import json
import os
import subprocess
import sys

import pytest

SCRIPT = "import atexit, sys; atexit.register(lambda: print('onnxruntime' in sys.modules, file=sys.stderr)); from pliego._cli import main; main()"  # noqa: E501


def pliego(sample, *arguments, given=b""):
    return subprocess.run(
        [sys.executable, "-c", SCRIPT, "search", *arguments],
        input=given,
        capture_output=True,
        env=os.environ | {"PLIEGO_HOME": str(sample.library.home)},
    )


def test_a_filter_loads_no_model(sample):
    done = pliego(sample, "fotos de 2024", "--album", "sample", "--json")
    result = json.loads(done.stdout)
    assert (result["route"], result["total"], result["rounds"]) == ("filter", 2, 0)
    assert {"summary", "seconds"} <= set(result)
    assert all(photo["why"] and photo["number"] for photo in result["photos"])
    assert done.stderr.strip() == b"False"


def test_every_line_gets_one_answer(sample):
    given = "\ufeffphotos from 2023\r\n\r\nun cohete\r\n".encode() + b"x" * 2001
    done = pliego(sample, "-", "--json", given=given)
    year, empty, rocket, long = map(json.loads, done.stdout.splitlines())
    assert (year["total"], rocket["route"], rocket["total"]) == (5, "dig", 1)
    assert "empty" in empty["error"]
    assert "2,000" in long["error"]
    assert done.stderr.strip() == b"True"


@pytest.mark.parametrize(
    ("arguments", "cause"), [([" "], b"empty"), (["cats", "--album", "Other"], b"no album")]
)
def test_errors_name_the_cause(sample, arguments, cause):
    done = pliego(sample, *arguments, "--json")
    assert (done.returncode, done.stdout) == (1, b"")
    assert cause in done.stderr
    assert b"Traceback" not in done.stderr
