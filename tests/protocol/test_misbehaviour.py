"""An outside engine that misbehaves gives a clear finding or error, and leaves no process."""

import json
import signal
import subprocess
import time

import pytest


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize(
    ("misbehaviour", "words"),
    [
        ("crash", ["crashed", "was ended by signal 11", "| last words"]),
        ("exception", ["crashed", "exited with status 1", "| ZeroDivisionError"]),
        ("exit", ["exited with status 0 before it had answered", "| last words"]),
        ("hang", ["timed out", "no whole line within 1.0 seconds", "| last words"]),
        ("closed-output", ["timed out", "| last words"]),
        ("garbage", ["broke the protocol", "in the line: Loading  [31mchunk", "| last words"]),
        ("bad-block", ["broke the protocol", "0,1,0", "leaver"]),
        ("early-end", ['it sent "end" too early']),
        ("endless-line", ["a line of over 16 MiB, which begins: xxx", "| last words"]),
        ("endless-answers", ["the sides differ at step 2"]),
        ("endless-errors", ["timed out", "| spam"]),
        ("stuck", ["the sides differ at step 2, tick 2, position 0,1,0", "strictness: exact"]),
        ("erratic", ["the sides differ", "a second run gave a different answer"]),
    ],
)
def test_is_a_finding_and_the_next_case_still_runs(desk, misbehaviour, words):
    cases = [desk.write_case("a.json"), desk.write_case("b.json", steps=[{"tick": 2}])]
    result = desk.redstep("replay", *cases, "--engine", desk.mock(misbehaviour))
    assert result.returncode == 1, result
    for word in [*words, "FAILED a.json", "1 of 2 passed"]:
        assert word in result.stdout
    assert ("a different answer" in result.stdout) == (misbehaviour == "erratic")
    assert len(result.stdout) < 6000
    assert eventually(lambda: not desk.survivors())


@pytest.mark.parametrize("misbehaviour", ["none", "chatty"])
def test_harmless_engine_passes(desk, misbehaviour):
    result = desk.redstep("replay", desk.write_case(), "--engine", desk.mock(misbehaviour))
    assert result.returncode == 0, result
    assert "spam" not in result.stdout + result.stderr
    assert eventually(lambda: not desk.survivors())


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-engine", ["exited with status 127", "not found"]),
        ("echo oh dear >&2; exit 3", ["exited with status 3", "| oh dear"]),
        ("echo Welcome!; cat", ["broke the protocol", "in the line: Welcome!"]),
        ("""echo '{"hello":2}'""", ["protocol version 2 is not known; use 1"]),
        ("""echo '{"hello":1,"step":["use"]}'""", ['unknown key "step"', "steps"]),
    ],
)
def test_bad_hello_is_an_error(desk, command, words):
    result = desk.redstep("replay", desk.write_case(), "--engine", f"exec:{command}")
    assert result.returncode == 2
    for word in [*words, "did not answer the hello"]:
        assert word in result.stderr


@pytest.mark.parametrize("command", ["replay", "run", "bench"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_no_process_outlives_redstep(desk, command, how):
    arguments = ["redstep", command, desk.write_case(), "--engine", desk.mock("patient-hang")]
    with subprocess.Popen(arguments, cwd=desk.folder, env=desk.env) as redstep:
        try:
            assert eventually((desk.folder / "waiting").exists)
            assert len(desk.survivors()) >= 3
        finally:
            redstep.send_signal(how)
    assert eventually(lambda: not desk.survivors())


@pytest.mark.parametrize(
    ("misbehaviour", "signature"),
    [("crash", "crash"), ("garbage", "crash"), ("stuck", "lockstep/blocks/oak_trapdoor/open")],
)
def test_campaign_shrinks_and_saves_it(desk, misbehaviour, signature):
    engine = desk.mock(misbehaviour)
    options = ["--seed", 1, "--cases", 50, "--jobs", 1, "--max-findings", 1, "--corpus", "found"]
    result = desk.redstep("fuzz", "--engine", engine, *options)
    assert result.returncode == 1, result
    [saved] = (desk.folder / "found").iterdir()
    assert len(json.loads(saved.read_text())["blocks"]) <= 2
    again = desk.redstep("replay", saved, "--engine", engine, "--json")
    assert json.loads(again.stdout.splitlines()[0])["finding"]["signature"] == signature
    assert eventually(lambda: not desk.survivors())


def test_campaign_reports_a_finding_that_does_not_recur(desk):
    options = ["--seed", 1, "--cases", 50, "--jobs", 1]
    result = desk.redstep("fuzz", "--engine", desk.mock("erratic"), *options)
    assert result.returncode == 1, result
    assert "a second run gave a different answer" in result.stdout
